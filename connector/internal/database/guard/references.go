package guard

// Use is what a statement does with a name.
type Use int

// The uses.
const (
	// UseTable reads a table, a view or a sequence. A Reference with no Name is to a whole schema.
	UseTable Use = iota
	// UseType may be a table too, since on PostgreSQL each table is the type of its rows.
	UseType
	// UseRoutine is a function or an operator.
	UseRoutine
)

// Reference is a name by which a statement may reach an object. Schema is empty if the server is left to find it.
type Reference struct {
	// Catalog is set only by a dialect that has Catalogs.
	Catalog, Schema, Name string
	Use                   Use
}

// Naming is where a dialect's grammar names objects, beyond FROM, JOIN, TABLE and calls.
type Naming struct {
	// Stored is a name as the server would look it up.
	Stored func(Token) string
	// Joins are its other words for JOIN.
	Joins []string
	// TakesTable, if set, reports whether a table's name comes at i for a reason of the dialect's own.
	TakesTable func(s Candidate, i int) bool
	// Shows, if set, gives what a statement that is no query refers to, and refuses one that is about the whole server.
	Shows func(s Candidate) ([]Reference, error)
	// Types is set where a type or an operator has a schema.
	Types bool
	// Databases is set where a schema's name may follow a database's.
	Databases bool
	// Catalogs is set where that may be another database, and where a column's name may go on into its fields.
	Catalogs bool
}

// References lists every object that an accepted statement names, and may list words that turn out to be no object.
//
// Only its place tells schema.table from alias.column. So this follows the few clauses in which a table
// can stand, and nothing depends on which aliases are declared or which schemas exist.
func (s Statement) References() (references []Reference, err error) {
	if shows := s.read.dialect.Naming.Shows; shows != nil {
		if references, err = shows(s.read); err != nil {
			return nil, err
		}
	}
	for _, query := range append([]Candidate{s.read}, *s.read.inners...) {
		w := walk{Candidate: query, Naming: query.dialect.Naming, levels: []level{{}}}
		for i := range query.tokens {
			w.visit(i)
		}
		references = append(references, w.found...)
	}
	return references, nil
}

// level is the inside of one pair of parentheses or brackets.
type level struct {
	// owner is the token before the parenthesis.
	owner Token
	// selects is set once a SELECT has been seen, and inFrom while a comma leads to a table.
	selects, inFrom bool
}

type walk struct {
	Candidate
	Naming
	levels []level
	// tableNext is set when the next token stands where a table may.
	tableNext bool
	// named is where the latest dotted name ends.
	named int
	found []Reference
}

func (w *walk) level() *level { return &w.levels[len(w.levels)-1] }

func (w *walk) visit(i int) {
	token, here := w.At(i), w.level()
	atTable := w.tableNext || w.TakesTable != nil && w.TakesTable(w.Candidate, i)
	if token.IsName() && i >= w.named {
		w.readName(i, atTable)
	}
	w.tableNext = false
	switch {
	case token.Is("(", "["):
		w.levels = append(w.levels, level{owner: w.At(i - 1), inFrom: atTable})
		w.tableNext = atTable
	case token.Is(")", "]"):
		w.levels = w.levels[:max(len(w.levels)-1, 1)]
	case token.Is("from") && w.startsFrom(i):
		here.inFrom, w.tableNext = true, true
	case token.Is("join", "table"), here.inFrom && (token.Is(",") || token.Is(w.Joins...)):
		w.tableNext = true
	case atTable && (token.Is("only", "lateral", "{") || w.At(i-1).Is("{") || token.Is(".") && i >= w.named):
		w.tableNext = true
	case w.endsFrom(i):
		here.inFrom = false
	}
	here.selects = here.selects || token.Is("select")
}

// startsFrom leaves out the FROM of IS DISTINCT FROM, and of a function such as EXTRACT.
func (w *walk) startsFrom(i int) bool {
	compares := w.At(i-1).Is("distinct") && w.At(i-2).Is("is", "not")
	inCall := w.level().owner.Is("extract", "substring", "substr", "mid", "trim", "overlay") && !w.level().selects
	return !compares && !inCall
}

// endsFrom trusts only words that cannot be names. A comma after any other clause is taken to lead to a table, which can only refuse more.
func (w *walk) endsFrom(i int) bool {
	switch before, token, after := w.At(i-1), w.At(i), w.At(i+1); {
	case before.Is("."), after.Is("."):
		return false
	case token.Is("group", "order"):
		return after.Is("by") && !before.Is("for") // USE INDEX FOR ORDER BY
	case token.Is("values"):
		return before.Is("(") && after.Is("(", "row")
	default:
		return token.Is("select")
	}
}

// readName takes the name at i, with any others that dots join to it.
func (w *walk) readName(i int, atTable bool) {
	parts, end := w.Dotted(i)
	w.named = end
	switch {
	case w.At(end).Is("("):
		w.add(parts, UseRoutine)
	case atTable:
		w.add(parts, UseTable)
	case w.Types && w.level().owner.Is("operator"):
		w.add(parts, UseRoutine)
	case w.Types && w.isType(i, end):
		w.add(parts, UseType)
	case !w.Catalogs:
		w.readColumn(i, parts)
	}
}

func (w *walk) readColumn(i int, parts []string) {
	afterDot := w.At(i - 1).Is(".")
	if len(parts) > 2 && !afterDot && !w.At(i-1).Is("@") {
		w.add(parts[:len(parts)-1], UseTable)
	}
	if w.dialect.CallsAfterDot != nil {
		for n, part := range parts {
			if n > 0 || afterDot {
				w.found = append(w.found, Reference{Name: part, Use: UseRoutine})
			}
		}
	}
}

// startExpressions may come before an expression at the head of a list. Any other word there is a column that is being defined.
var startExpressions = []string{"select", "distinct", "all", "not", "case", "where", "variadic", "leading", "trailing", "both", "from", "document", "content"}

func (w *walk) isType(i, end int) bool {
	before, here := w.At(i-1), w.level()
	switch {
	case before.Is("::", "collate", "returning", "setof"), w.At(end).Kind == String, w.Spell(end, "u", "&"):
		return true
	case before.Is("as"):
		return end > i+1 || here.owner.Is("cast", "treat", "xmlserialize")
	}
	heads := w.At(i-2).Is("(", ",") || w.At(i-2).Is("columns") && here.owner.Is("xmltable")
	return heads && before.IsName() && len(w.levels) > 1 && !here.selects && !here.inFrom && !before.Is(startExpressions...)
}

func (w *walk) add(parts []string, use Use) {
	w.found = append(w.found, w.Refer(parts, use))
}

// Refer reads a dotted name as an object's.
func (s Candidate) Refer(parts []string, use Use) Reference {
	reference := Reference{Name: parts[len(parts)-1], Use: use}
	if len(parts) > 1 {
		reference.Schema = parts[0]
	}
	if len(parts) > 2 && s.dialect.Naming.Databases {
		reference.Schema = parts[len(parts)-2]
	}
	if len(parts) > 2 && s.dialect.Naming.Catalogs {
		reference.Catalog, reference.Schema = parts[len(parts)-3], parts[len(parts)-2]
	}
	return reference
}

// Dotted gives the parts of the name that starts at i, and where it ends. Whatever follows a dot is a part, be it * or an operator.
func (s Candidate) Dotted(i int) (parts []string, end int) {
	for end = i + 1; ; end += 2 {
		parts = append(parts, s.dialect.Naming.Stored(s.At(end-1)))
		if !s.At(end).Is(".") || end+1 >= len(s.tokens) {
			return parts, end
		}
	}
}
