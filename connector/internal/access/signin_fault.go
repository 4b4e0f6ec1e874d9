package access

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"reckon/connector/internal/access/provider"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const askIT = "Ask whoever runs the connector"

// SignInFault is a failed sign-in that IT can mend. It wraps what the user is told.
type SignInFault struct {
	error
	At time.Time
	// Reason may name a proxy or an address, so it is kept from a stranger.
	Reason, Advice string
}

func (f *SignInFault) Unwrap() error { return f.error }

// SignInFault returns this process's latest, or nil if a sign-in has worked since.
func (s *Service) SignInFault() *SignInFault { return s.fault.Load() }

func (s *Service) keepFault(told error, reason, advice string) error {
	fault := &SignInFault{told, time.Now(), reason, advice}
	s.fault.Store(fault)
	return fault
}

func (s *Service) providerFailed(err error) error {
	message := "The connector cannot use the sign-in provider now. Try again, or ask whoever runs it to run `reckon health`."
	advice := "Check issuer and the way to it, and then sign in."
	if refused, ok := errors.AsType[provider.Refused](err); ok {
		message = "The sign-in provider refuses the connector itself, and not your account. " + askIT + " to run `reckon health`."
		advice = refused.Advice()
	}
	problem := protocol.Problemf(protocol.ProblemInternal, "%s", message)
	return s.keepFault(store.Refusal(problem, store.AuditRecord{Reason: "The provider failed: " + err.Error()}), err.Error(), advice)
}

// explainSignIn takes the user that the account is known as, if it is.
func (s *Service) explainSignIn(err error, sso *config.SSO, claims provider.Claims, user string) error {
	record := store.AuditRecord{User: user, Details: map[string]string{"account": claims.Subject, sso.NameClaim: store.Clip(claims.Name)}}
	var message, reason, advice string
	switch shown := fmt.Sprintf("%.200s", cmp.Or(user, claims.Name, "This account")); {
	case errors.Is(err, store.ErrReplayed):
		message = "That sign-in has been used already. Sign in again."
	case errors.Is(err, store.ErrNoGroup) && claims.Groups == nil && claims.TooManyGroups:
		message = fmt.Sprintf("%s is in too many groups for the provider to list. %s to run `reckon health`.", shown, askIT)
		reason, advice = "the account is in too many groups for the provider to list", claims.GroupsAdvice(sso)
	case errors.Is(err, store.ErrNoGroup) && claims.Groups == nil:
		message = fmt.Sprintf("The provider named no groups for %s, so nothing is open to you. %s to check that it sends the claim %q.",
			shown, askIT, sso.GroupsClaim)
		reason, advice = fmt.Sprintf("the provider sent no usable %q", sso.GroupsClaim), claims.GroupsAdvice(sso)
	case errors.Is(err, store.ErrNoGroup):
		message = fmt.Sprintf("%s is in no group that may use Reckon. %s, or sign in with another account.", shown, askIT)
		record.Details["groups"] = store.Clip(strings.Join(claims.Groups, ", "))
	case errors.Is(err, store.ErrUnnamed) && claims.Name != "" && sso.NameClaim == config.EmailClaim && !claims.Verified:
		message = fmt.Sprintf("The provider has not verified the email %s. Verify it there, or ask whoever runs the connector to run "+
			"`reckon health`.", shown)
		reason, advice = "the provider has not verified the account's email", provider.NameAdvice(sso)
	case errors.Is(err, store.ErrUnnamed):
		message = fmt.Sprintf("The provider sent no usable %q for this account. %s to run `reckon health`.", sso.NameClaim, askIT)
		reason, advice = fmt.Sprintf("the provider sent no usable %q", sso.NameClaim), provider.NameAdvice(sso)
	case errors.Is(err, store.ErrNameTaken):
		record.User = ""
		message = fmt.Sprintf("Reckon already has a user named %s, and cannot tell that this account is theirs. %s to run "+
			"`reckon users admit --new-account`.", shown, askIT)
	case errors.Is(err, store.ErrBarred):
		message = fmt.Sprintf("The access of %s has been revoked. %s.", shown, askIT)
	default:
		return err
	}
	told := store.Refusal(protocol.Problemf(protocol.ProblemForbidden, "%s", message), record)
	if reason == "" {
		return told
	}
	return s.keepFault(told, reason, advice)
}
