package protocol

import "slices"

// MaxEnvironments bounds the environments of one investigation or report.
const MaxEnvironments = 8

// Source is one database: an environment and, for a catalog, a tenant key.
// Whatever has several names the first in Environment and Key, and the others in Environments.
type Source struct {
	Environment string `json:"environment"`
	Key         string `json:"key,omitempty"`
	// Conventions are set in an Investigation only.
	Conventions Conventions `json:"conventions,omitzero"`
	// Tenants are set in an Investigation only, where the key is EveryTenant.
	Tenants *Tenants `json:"tenants,omitempty"`
}

// Sources are all the databases of an investigation or a report. No environment is there twice.
type Sources []Source

// Sources lists those that are asked for.
func (n NewInvestigation) Sources() Sources {
	if n.Environment == "" && n.Key == "" && len(n.Environments) > 0 {
		return slices.Clone(n.Environments)
	}
	return append(Sources{{Environment: n.Environment, Key: n.Key}}, n.Environments...)
}

// Sources lists an investigation's.
func (i Investigation) Sources() Sources {
	return append(Sources{{i.Environment, i.Key, i.Conventions, i.Tenants}}, i.Environments...)
}

// SetSources is the reverse of Sources.
func (i *Investigation) SetSources(all Sources) {
	i.Environment, i.Key, i.Conventions, i.Environments = all[0].Environment, all[0].Key, all[0].Conventions, all.others()
	i.Tenants = all[0].Tenants
}

// Sources lists a recipe's.
func (r Recipe) Sources() Sources {
	return append(Sources{{Environment: r.Environment, Key: r.Key}}, r.Environments...)
}

// SetSources is the reverse of Sources. A recipe keeps no conventions or tenants.
func (r *Recipe) SetSources(all Sources) {
	r.Environment, r.Key, r.Environments = all[0].Environment, all[0].Key, all.others()
	for i := range r.Environments {
		r.Environments[i].Conventions, r.Environments[i].Tenants = Conventions{}, nil
	}
}

func (s Sources) others() []Source { return append([]Source(nil), s[1:]...) }

// Names are those of the environments.
func (s Sources) Names() (names []string) {
	for _, source := range s {
		names = append(names, source.Environment)
	}
	return names
}

// Named finds the source that a step's environment argument means. With none, that is the first.
func (s Sources) Named(environment string) (Source, bool) {
	for _, source := range s {
		if environment == "" || source.Environment == environment {
			return source, true
		}
	}
	return Source{}, false
}

// Check refuses too many, and one that is unnamed or named twice.
func (s Sources) Check() error {
	if len(s) > MaxEnvironments {
		return Problemf(ProblemTooLarge, "At most %d environments can be used together. Leave some out.", MaxEnvironments)
	}
	names := s.Names()
	for i, name := range names {
		switch {
		case name == "" && len(s) > 1:
			return Problemf(ProblemInvalid, "One of the environments has no name. Name it, or leave it out.")
		case slices.Contains(names[:i], name):
			return Problemf(ProblemInvalid, "%.80q is there twice. Name each environment once.", name)
		}
	}
	return nil
}

// withoutChoice names the environment argument, where there is only one to choose.
func withoutChoice(setting Setting) []string {
	if len(setting.Environments) == 0 {
		return []string{"environment"}
	}
	return nil
}
