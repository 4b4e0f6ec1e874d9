package health

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/config"
	"reckon/protocol"
)

const maxSuggested = 30

var (
	looksPrivate = config.PrivateColumns(strings.Fields(`
		email *_email email_address *_email_address phone *_phone phone_number *_phone_number mobile mobile_number telephone
		first_name last_name full_name given_name family_name surname date_of_birth birth_date birthday dob
		address home_address billing_address shipping_address street street_address address_line postcode postal_code ip_address *_ip
		iban *_iban account_number *_account_number card_number credit_card cvv salary
		ssn *_ssn social_security_number national_id national_insurance_number passport passport_number tax_id
		password *_password password_* passwd secret *_secret token *_token api_key *_api_key private_key`)).Matcher()
	// saysOnlyWhether are names such as has_email, which tell of a private thing without holding it.
	saysOnlyWhether = config.PrivateColumns(strings.Fields(`is_* has_* *_at *_count`)).Matcher()
)

// addPrivateColumns suggests private_columns from the names in the schema. It reads no cell.
func addPrivateColumns(p *plan, s *server, env config.Environment, after *check) {
	// The panel's reader cannot act on it, and may not be allowed this tenant's names.
	if env.Privacy == protocol.PrivacySealed || p.discreet {
		return
	}
	p.add(check{code: "database.private_columns", target: env.Name, needs: []*check{after}, slowIsWarning: true, ifSlow: "Look on the server for a lock or heavy load.", probe: func(ctx context.Context) finding {
		outline, err := s.db.Outline(ctx)
		if err != nil {
			return warn("the columns cannot be listed, so private_columns cannot be checked", "Check its entries against the schema yourself.").with(err)
		}
		return judgePrivateColumns(env, outline)
	}})
}

// judgePrivateColumns warns of a guess only until the key is set, even to [], which is the administrator's answer.
func judgePrivateColumns(env config.Environment, outline *protocol.Outline) finding {
	distinct := map[string]bool{}
	for _, table := range outline.Tables {
		for _, column := range table.Columns {
			distinct[strings.Trim(column.Name, "\"`")] = true
		}
	}
	names, isPrivate := slices.Sorted(maps.Keys(distinct)), env.PrivateColumns.Matcher()
	var open config.PrivateColumns
	for _, entry := range env.OpenColumns {
		open = append(open, config.ColumnOf(entry))
	}
	isOpen, covered, likely := open.Matcher(), 0, []string{}
	for _, name := range names {
		if isPrivate(name) {
			covered++
		} else if looksPrivate(name) && !saysOnlyWhether(name) && !isOpen(name) {
			likely = append(likely, strconv.Quote(strings.ReplaceAll(name, ".", "_")))
		}
	}
	listed := strings.Join(likely[:min(len(likely), maxSuggested)], ", ")
	for _, entry := range env.PrivateColumns {
		if !outline.Partial && !strings.Contains(entry, "*") && !slices.ContainsFunc(names, config.PrivateColumns{entry}.Matcher()) {
			return warn("the private column "+entry+" is not there", "Correct private_columns. For a name that only files have, end it with *.")
		}
	}
	switch {
	case env.PrivateColumns == nil && len(likely) == 0:
		return unneeded
	case env.PrivateColumns == nil:
		return warn(fmt.Sprintf("the model may read cells of %s personal or secret", english.Plural(len(likely), "column whose name looks", "columns whose names look")),
			fmt.Sprintf("To keep them from it, add private_columns = [%s] to the environment. If it may read them, add private_columns = [].", listed))
	case len(likely) > 0:
		return ok("%s private", english.Plural(covered, "column name is", "column names are")).with("others that look it: " + listed)
	}
	return ok("%s private", english.Plural(covered, "column name is", "column names are"))
}
