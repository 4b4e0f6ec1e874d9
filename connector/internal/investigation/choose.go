package investigation

import (
	"context"
	"slices"

	"reckon/connector/internal/access"
	"reckon/protocol"
)

// Sources are those that an investigation of who's would start with, or why it could not start.
func (s *Service) Sources(ctx context.Context, who access.Identity, request protocol.NewInvestigation) (protocol.Sources, error) {
	first := protocol.Source{Environment: request.Environment, Key: request.Key}
	return s.chooseAll(ctx, who, append(protocol.Sources{first}, request.Environments...), request.Tenants)
}

// ChooseSources checks the environments that an outside agent is to use, and gives the key to each catalog among them.
// With none named, they are all that who may use, less any catalog in which who may not use that key.
func (s *Service) ChooseSources(ctx context.Context, who access.Identity, names []string, key string) (protocol.Sources, error) {
	sourceOf := func(name string) protocol.Source {
		if s.Config.Environments[name].Resolver == "" {
			return protocol.Source{Environment: name}
		}
		return protocol.Source{Environment: name, Key: key}
	}
	var sources, barred protocol.Sources
	for _, name := range names {
		sources = append(sources, sourceOf(name))
	}
	if len(names) == 0 {
		for _, environment := range s.Environments(who) {
			source := sourceOf(environment.Name)
			if _, _, err := s.Choose(who, source.Environment, source.Key); err != nil {
				barred = append(barred, source)
			} else {
				sources = append(sources, source)
			}
		}
	}
	keyed := func(source protocol.Source) bool { return source.Key != "" }
	if len(sources) == 0 || key != "" && !slices.ContainsFunc(sources, keyed) {
		// Nothing fits, and choose has the words for why.
		first := append(slices.Concat(barred, sources), protocol.Source{})[0]
		_, _, err := s.Choose(who, first.Environment, key)
		return nil, err
	}
	return s.chooseAll(ctx, who, sources, nil)
}
