package definition

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var errTooManyExemptions = protocol.Problemf(protocol.ProblemTooLarge,
	"An environment can have %d checks turned off. Turn some on first.", protocol.MaxExemptions)

// Exempt turns a check off for a column, or on again.
func (s Service) Exempt(ctx context.Context, who access.Identity, change protocol.ExemptionChange) error {
	if err := s.checkCurator(who, change.Environment); err != nil {
		return err
	}
	exemption, err := checkedExemption(change.Exemption)
	if err != nil {
		return mendable(err)
	}
	return s.Store.Revise(ctx, who.User, func(r store.Revision) error {
		if err := r.Exempt(change.Environment, exemption, change.Off); err != nil {
			return err
		}
		all, err := r.Exemptions(change.Environment)
		if len(all) > protocol.MaxExemptions {
			return errTooManyExemptions
		}
		return err
	})
}

func checkedExemption(e protocol.Exemption) (protocol.Exemption, error) {
	e.Column = strings.ToLower(strings.TrimSpace(e.Column))
	switch {
	case !slices.Contains(protocol.ColumnChecks, e.Code):
		return e, fmt.Errorf("%.40q is not a check that can be turned off; choose one of %v", e.Code, protocol.ColumnChecks)
	case !strings.Contains(e.Column, ".") || len(e.Column) > maxColumnNameBytes || strings.ContainsFunc(e.Column, unicode.IsControl):
		return e, fmt.Errorf("%.60q is not a column; write it with its table, as in orders.deleted_at", e.Column)
	}
	return e, nil
}

func exemptionsOf(file config.DefinitionsFile) (exemptions []protocol.Exemption) {
	if len(file.Exemptions) > protocol.MaxExemptions {
		file.RejectAt(errTooManyExemptions, "unchecked")
		return nil
	}
	for _, typed := range file.Exemptions {
		if e, err := checkedExemption(typed); err != nil {
			file.RejectAt(err, "unchecked", string(e.Code))
		} else if !slices.Contains(exemptions, e) {
			exemptions = append(exemptions, e)
		}
	}
	return exemptions
}

func (b bench) importExemptions(r store.Revision, exemptions []protocol.Exemption, only bool, done *Imported) error {
	all, err := r.Exemptions(b.environment)
	if err != nil {
		return err
	}
	count := len(all)
	for i, e := range slices.Concat(all, exemptions) {
		label, isOld := fmt.Sprintf("unchecked %s %s", e.Code, e.Column), i < len(all)
		switch {
		case isOld && only && !slices.Contains(exemptions, e):
			done.Removed, count = append(done.Removed, label), count-1
		case isOld:
			continue
		case slices.Contains(all, e):
			done.Unchanged++
		default:
			done.Added, count = append(done.Added, label), count+1
		}
		if err := r.Exempt(b.environment, e, !isOld); err != nil {
			return err
		}
	}
	if count > protocol.MaxExemptions {
		return errTooManyExemptions
	}
	return nil
}
