package config

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"reckon/protocol"
)

// PrivateColumns are names of columns, where * is any text, and the groups Personal and Secret.
type PrivateColumns []string

// The groups stand for the names that usually hold such cells. Secret is always private, and Personal unless the key is set.
// An investigation stores the group and not its names, so a name that is added to a group holds everywhere at once.
const (
	Personal = "@personal"
	Secret   = "@secret"
)

var (
	groups = map[string]func(string) bool{
		Personal: patternsOf(strings.Fields(`
			email *_email email_address *_email_address phone *_phone phone_number *_phone_number mobile mobile_number telephone
			first_name *_first_name last_name *_last_name full_name given_name family_name surname date_of_birth birth_date birthday dob
			address home_address billing_address shipping_address street street_address address_line postcode postal_code
			ip_address *_ip_address *_ip iban *_iban account_number *_account_number card_number *_card_number credit_card salary
			ssn *_ssn social_security_number national_id national_insurance_number passport passport_number tax_id`)),
		Secret: patternsOf(strings.Fields(`
			*password* *passwd* pwd pwd_hash pw_hash pass_hash passphrase *secret *secret_key secret_hash *token *token_hash *token_digest
			*api_key *apikey api_key_* *access_key *private_key encryption_key signing_key session_key recovery_codes backup_codes
			credentials authentication_string connection_string cvv cvc
			most_common_vals most_common_elems histogram_bounds`)), // PostgreSQL's statistics quote the cells of any column.
	}
	// saysOnlyWhether are names such as has_email, which tell of a private thing without holding it.
	saysOnlyWhether = patternsOf(strings.Fields(`is_* has_* *_at *_count`))
)

var (
	// PrivatePattern is the form of one. It has no dot, since a result's columns have no table.
	PrivatePattern = regexp.MustCompile(fmt.Sprintf(`^[^.]{1,%d}$`, protocol.MaxPrivateColumnLength))
	camelHump      = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	betweenWords   = regexp.MustCompile(`[^\pL\pM\pN*]+`)
)

func readPrivateColumns(t *table, open []string) PrivateColumns {
	const key = "private_columns"
	if !t.has(key) {
		return PrivateColumns{Personal, Secret}
	}
	private := PrivateColumns(t.list(key, PrivatePattern,
		`a list of columns' names without their tables, where * is any text, such as ["@personal", "diagnosis", "*_note"]`))
	if len(private) > protocol.MaxPrivateColumns {
		t.reject(key, "can have at most %d entries. Use * to name several", protocol.MaxPrivateColumns)
	}
	if slices.ContainsFunc(private, func(entry string) bool { return strings.HasPrefix(entry, "@") && groups[entry] == nil }) {
		t.reject(key, "names a group that there is not. The groups are %q and %q", Personal, Secret)
	}
	covers := private.Matcher(open...)
	for _, name := range open {
		if covers(ColumnOf(name)) {
			t.reject(key, "covers %s, which is in open_columns. Take it out of one of them", name)
		}
	}
	if slices.Contains(private, Secret) {
		return private
	}
	return append(private, Secret)
}

// ColumnOf is the last part of an entry of open_columns.
func ColumnOf(entry string) string { return entry[strings.LastIndexByte(entry, '.')+1:] }

// Matcher says whether a name is private. It ignores case, a number at the end, and how words are joined: date_of_birth
// is also dateOfBirth and a file's "Date of birth". The entries of open_columns that it is given are in no group.
func (p PrivateColumns) Matcher(open ...string) func(name string) bool {
	var own, opened []string
	var grouped []func(string) bool
	for _, entry := range p {
		if group := groups[entry]; group != nil {
			grouped = append(grouped, group)
		} else {
			own = append(own, entry)
		}
	}
	for _, entry := range open {
		opened = append(opened, runTogether(snakeCase(ColumnOf(entry))))
	}
	isOwn := patternsOf(own)
	return func(name string) bool {
		if len(p) == 0 {
			return false
		}
		name = snakeCase(name)
		inGroup := slices.ContainsFunc(grouped, func(has func(string) bool) bool { return has(name) })
		return isOwn(name) || inGroup && !saysOnlyWhether(name) && !slices.Contains(opened, runTogether(name))
	}
}

// patternsOf matches a name that is in snake case.
func patternsOf(entries []string) func(name string) bool {
	whole, patterns := map[string]bool{}, []string{}
	for _, entry := range entries {
		if strings.Contains(entry, "*") {
			patterns = append(patterns, snakeCase(entry))
		} else {
			whole[runTogether(snakeCase(entry))] = true
		}
	}
	covers := func(name string) bool {
		return name != "" && (whole[runTogether(name)] || slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, name) // * is the only special character left in it
			return matched
		}))
	}
	return func(name string) bool {
		unnumbered := strings.TrimRight(name, "0123456789")
		// The number is that of phone2, or of the email_2 that a result's second email is renamed to.
		return covers(name) || unnumbered != name && covers(strings.TrimSuffix(unnumbered, "_"))
	}
}

func snakeCase(name string) string {
	return strings.Trim(strings.ToLower(betweenWords.ReplaceAllString(camelHump.ReplaceAllString(name, "${1}_$2"), "_")), "_")
}

func runTogether(name string) string { return strings.ReplaceAll(name, "_", "") }
