package report

import (
	"cmp"
	"slices"
	"strings"

	"reckon/connector/internal/access"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// withSources gives a recipe its sources. A query on the first names none, so that it
// follows when an editor or an import moves the report to another environment.
func withSources(recipe protocol.Recipe, sources protocol.Sources) protocol.Recipe {
	recipe.SetSources(sources)
	recipe.Blocks = cloneBlocks(recipe.Blocks)
	for _, step := range stepsOf(recipe.Blocks) {
		if step.Args.Environment == recipe.Environment {
			step.Args.Environment = ""
		}
	}
	return recipe
}

func checkSources(recipe protocol.Recipe) error {
	sources := recipe.Sources()
	for _, source := range sources {
		if source.Key != "" {
			if err := protocol.CheckName("The tenant key", source.Key); err != nil {
				return err
			}
		}
	}
	for i, block := range recipe.Blocks {
		if step := block.Step; step != nil && !onlyUnbinds(step) {
			if _, found := sources.Named(step.Args.Environment); !found {
				return invalid("%s: it reads %.80q, which is not one of the report's environments. Choose one of those.", blockName(i+1), step.Args.Environment)
			}
		}
	}
	return sources.Check()
}

func (s *Service) checkEnvironments(who access.Identity, recipe protocol.Recipe) error {
	for _, name := range recipe.Sources().Names() {
		if _, configured := s.Config.Environments[name]; !configured || !who.MayUse(name) {
			return protocol.Problemf(protocol.ProblemForbidden, "%.80q is not an environment that you may use. Choose another for the report.", name)
		}
	}
	return nil
}

// withholds says that a source has a tenant key outside who's pairing.
func (s *Service) withholds(who access.Identity, source protocol.Source) bool {
	environment := s.Config.Environments[source.Environment]
	return environment.Resolver != "" && source.Key != "" && source.Key != protocol.EveryTenant && !who.MayUseKey(environment, source.Key)
}

// withKeysKept puts back each key that who was not shown, unless they have named another.
func (s *Service) withKeysKept(who access.Identity, recipe, before protocol.Recipe) protocol.Recipe {
	sources := recipe.Sources()
	for i, source := range sources {
		if old, found := before.Sources().Named(source.Environment); found && source.Key == "" && s.withholds(who, old) {
			sources[i].Key = old.Key
		}
	}
	recipe.SetSources(sources)
	return recipe
}

// startOf is the investigation that runs a recipe for the tenants that were asked for.
func startOf(recipe protocol.Recipe, request protocol.NewRun) (protocol.NewInvestigation, error) {
	others := slices.Clone(recipe.Environments)
	for name, key := range request.Keys {
		at := slices.Index(protocol.Sources(others).Names(), name)
		if at < 0 {
			return protocol.NewInvestigation{}, invalid("This report has no further environment %.80q. Open it again to see its environments.", name)
		}
		others[at].Key = cmp.Or(key, others[at].Key)
	}
	start := protocol.NewInvestigation{
		Environment: recipe.Environment, Key: cmp.Or(request.Key, recipe.Key), Environments: others, Tenants: request.Tenants,
	}
	for i, source := range start.Sources() {
		if strings.TrimSpace(source.Key) == protocol.EveryTenant && recipe.Sources()[i].Key != protocol.EveryTenant && picksRows(recipe) {
			return start, invalid("This report was written for one tenant, and would give one's figures as those of all. Choose one tenant.")
		}
	}
	return start, nil
}

// picksRows says that a recipe may take one row of a result for the whole.
func picksRows(recipe protocol.Recipe) bool {
	return slices.ContainsFunc(recipe.Blocks, func(block protocol.Block) bool {
		picks := func(cited reference.Reference) bool { return len(cited.Path) > 1 && cited.Path[0] != "totals" }
		return block.Step != nil && block.Step.Tool == protocol.ToolRunJS || slices.ContainsFunc(reference.Find(block.Text), picks)
	})
}

// tenantOf is the key of the first catalog among a run's sources, which {{key}} stands for.
func (s *Service) tenantOf(sources protocol.Sources) string {
	for _, source := range sources {
		if environment := s.Config.Environments[source.Environment]; environment.Resolver != "" {
			if strings.TrimSpace(source.Key) == protocol.EveryTenant {
				return "every tenant"
			}
			return cmp.Or(strings.TrimSpace(source.Key), environment.ResolveKey)
		}
	}
	return ""
}

func (s *Service) readsCatalog(recipe protocol.Recipe) bool {
	return slices.ContainsFunc(recipe.Sources().Names(), func(name string) bool { return s.Config.Environments[name].Resolver != "" })
}

func (s *Service) tokenizerOf(recipe protocol.Recipe) tokenizer {
	languages := map[string]database.Language{}
	for _, name := range recipe.Sources().Names() {
		// A run reports an environment that is wrong, or gone.
		languages[name], _ = s.Databases.Language(name)
	}
	return func(environment, sql string) (tokens []guard.Token) {
		if language := languages[cmp.Or(environment, recipe.Environment)]; language != nil {
			tokens, _ = language.Tokens(sql)
		}
		return tokens
	}
}
