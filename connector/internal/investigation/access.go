package investigation

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Environments lists those that who may use, by name.
func (s *Service) Environments(who access.Identity) []protocol.Environment {
	allowed := []protocol.Environment{}
	for _, name := range slices.Sorted(maps.Keys(s.Config.Environments)) {
		if !who.MayUse(name) {
			continue
		}
		configured := s.Config.Environments[name]
		environment := protocol.Environment{Name: name, Privacy: configured.Privacy, Timezone: configured.Timezone.String(), Export: configured.Export}
		environment.Calendar, environment.Code = configured.Calendar, configured.Code != ""
		environment.OpenColumns, environment.PrivateColumns = configured.OpenColumns, configured.PrivateColumns
		if configured.Resolver != "" {
			environment.Catalog, environment.Keys = true, who.KeysIn(configured)
			environment.ListsTenants = configured.Tenants != ""
			if who.MayUseKey(configured, configured.ResolveKey) {
				environment.DefaultKey = configured.ResolveKey
			}
		}
		allowed = append(allowed, environment)
	}
	return allowed
}

// Choose fills in a default environment and key, and checks both against the pairing.
func (s *Service) Choose(who access.Identity, name, key string) (config.Environment, string, error) {
	var names []string
	for _, environment := range s.Environments(who) {
		names = append(names, environment.Name)
	}
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	environment := s.Config.Environments[name]
	switch {
	case len(names) == 0:
		return environment, "", protocol.Problemf(protocol.ProblemForbidden, "None of your environments is configured any more. Ask whoever runs the connector for access.")
	case name == "":
		return environment, "", protocol.Problemf(protocol.ProblemInvalid, "Choose an environment: %s.", strings.Join(names, ", "))
	case !slices.Contains(names, name):
		return environment, "", protocol.Problemf(protocol.ProblemForbidden, "%.80q is not an environment that you may use. Choose one of: %s.", name, strings.Join(names, ", "))
	case environment.Resolver == "" && key != "":
		return environment, "", protocol.Problemf(protocol.ProblemInvalid, "%s is a single database, not a catalog. Leave the tenant key out.", name)
	case environment.Resolver == "":
		return environment, "", nil
	case strings.TrimSpace(key) == protocol.EveryTenant && environment.Tenants == "":
		return environment, "", protocol.Problemf(protocol.ProblemInvalid,
			"%s has no list of its tenants, so choose one key. Whoever runs the connector can add a tenants script.", name)
	case strings.TrimSpace(key) == protocol.EveryTenant:
		return environment, protocol.EveryTenant, nil
	}
	if strings.TrimSpace(key) == "" && !who.MayUseKey(environment, environment.ResolveKey) {
		return environment, "", protocol.Problemf(protocol.ProblemForbidden, "Choose a tenant key. You may use: %s.", strings.Join(who.KeysIn(environment), ", "))
	}
	key = cmp.Or(strings.TrimSpace(key), environment.ResolveKey)
	if err := protocol.CheckName("A tenant key", key); err != nil {
		return environment, "", err
	}
	if !who.MayUseKey(environment, key) {
		return environment, "", protocol.Problemf(protocol.ProblemForbidden,
			"Your access does not allow the tenant key %q. Ask whoever runs the connector to add it.", key)
	}
	return environment, key, nil
}

// chooseAll is Choose for each source of a new investigation.
func (s *Service) chooseAll(ctx context.Context, who access.Identity, sources protocol.Sources, tenants map[string]protocol.Tenants) (
	_ protocol.Sources, err error,
) {
	if err := sources.Check(); err != nil {
		return nil, err
	}
	for i, source := range sources {
		environment, key, err := s.Choose(who, source.Environment, source.Key)
		if problem, ok := errors.AsType[*protocol.Problem](err); ok && len(sources) > 1 {
			return nil, protocol.Problemf(problem.Code, "%.80s: %s", source.Environment, problem.Message)
		} else if err != nil {
			return nil, err
		}
		sources[i] = protocol.Source{Environment: environment.Name, Key: key, Conventions: environment.Conventions()}
	}
	// A mistyped tenant is reported now, while it can still be changed.
	for i, source := range sources {
		switch source.Key {
		case "":
		case protocol.EveryTenant:
			if sources[i].Tenants, err = s.chooseTenants(ctx, who, source.Environment, tenants[source.Environment]); err != nil {
				return nil, err
			}
		default:
			if _, err := s.Databases.Database(ctx, source.Environment, source.Key); err != nil {
				return nil, unreachable(sources, source, err)
			}
		}
	}
	return sources, nil
}

// Covers says whether a grant includes each of an investigation's environments and tenant keys.
// It is asked of the owner too, since one user's browsers may have different ones.
func (s *Service) Covers(grant access.Grant, investigation store.Investigation) bool {
	ofReport := investigation.RunOf != nil && investigation.RunOf.Report != ""
	return (ofReport || !grant.IsReading()) && s.CoversAll(grant, investigation.Sources())
}

// CoversAll is Covers for any sources.
func (s *Service) CoversAll(grant access.Grant, sources protocol.Sources) bool {
	return !slices.ContainsFunc(sources, func(source protocol.Source) bool {
		// It may have left the config.
		catalog := config.Environment{Name: source.Environment, ResolveKey: s.Config.Environments[source.Environment].ResolveKey}
		if source.Tenants != nil {
			return !grant.MayUseKeys(catalog, source.Tenants.All())
		}
		return !grant.MayUse(source.Environment) || source.Key != "" && !grant.MayUseKey(catalog, source.Key)
	})
}

var byOpenness = []protocol.Privacy{protocol.PrivacySealed, protocol.PrivacySummaries, protocol.PrivacyRows}

// strictest is the privacy of an investigation: a snippet can mix the rows of all its sources.
func (s *Service) strictest(sources protocol.Sources) protocol.Privacy {
	privacy := protocol.PrivacyRows
	for _, source := range sources {
		if own := s.Config.Environments[source.Environment].Privacy; stricter(own, privacy) {
			privacy = own
		}
	}
	return privacy
}

func stricter(a, than protocol.Privacy) bool {
	return slices.Index(byOpenness, a) < slices.Index(byOpenness, than)
}

// checkConfigured refuses to carry on an investigation that the config has moved away from, or else holds it to today's columns.
func (s *Service) checkConfigured(c *store.Change) error {
	for _, source := range c.Sources() {
		environment, ok := s.Config.Environments[source.Environment]
		switch {
		case !ok || (environment.Resolver == "") != (source.Key == "") || source.Tenants != nil && environment.Tenants == "":
			return protocol.Problemf(protocol.ProblemForbidden, "%s is no longer configured as it was. Start a new investigation.", source.Environment)
		case stricter(environment.Privacy, c.Privacy):
			// Its transcript holds more than may now be sent.
			return protocol.Problemf(protocol.ProblemForbidden, "The privacy of %s is now %s, stricter than when this investigation began. Start a new one.",
				environment.Name, environment.Privacy)
		}
	}
	return cmp.Or(s.dropUnreadCode(c), s.tighten(c))
}
