// Package access lets browsers in, by a code or a sign-in, and says what each user
// may use. The store holds only hashes of codes and tokens.
package access

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"

	"reckon/connector/internal/access/provider"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

// Service lets browsers in and checks their tokens. It outlives a reload, so that
// a turn that began under the old config is rechecked against the new one.
type Service struct {
	store     *store.Store
	config    atomic.Pointer[config.Config]
	guesses   *rate.Limiter
	signIns   *rate.Limiter
	providers provider.Cache
	fault     atomic.Pointer[SignInFault]
	// loans has the Identity of each lent token, by its hash.
	loans sync.Map
}

// New returns a Service.
func New(records *store.Store, cfg *config.Config) *Service {
	s := &Service{store: records, guesses: rate.NewLimiter(1, guessBurst), signIns: rate.NewLimiter(signInRate, signInBurst)}
	s.Reconfigure(cfg)
	return s
}

// Reconfigure takes a reloaded config.
func (s *Service) Reconfigure(cfg *config.Config) { s.config.Store(cfg) }

func (s *Service) policy() policy { return policy{s.config.Load()} }

func newToken() string { return rand.Text() + rand.Text() }

// hash needs no salt or stretching, because its inputs are random.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
