package guard

// Term is a token or, if that opens a bracket, all that the brackets hold. Its End is then the closing one's.
type Term struct {
	Token
	Inside []Term
}

// Nest groups tokens by their brackets.
func Nest(sql []Token) []Term {
	terms, _ := nest(sql)
	return terms
}

// nest stops at the bracket that closes its terms.
func nest(sql []Token) (terms []Term, rest []Token) {
	for len(sql) > 0 && !sql[0].Is(")", "]") {
		next := Term{Token: sql[0]}
		if sql = sql[1:]; next.Is("(", "[") {
			if next.Inside, sql = nest(sql); len(sql) > 0 {
				next.End, sql = sql[0].End, sql[1:]
			}
		}
		terms = append(terms, next)
	}
	return terms, sql
}
