package slots

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func isAdmitted(r *request) bool {
	select {
	case <-r.admitted:
		return true
	default:
		return false
	}
}

func TestUsersTakeTurnsForASingleSlot(t *testing.T) {
	var board Board
	users := []string{"a", "a", "a", "a", "b", "b", "c"}
	var requests []*request
	for _, who := range users {
		requests = append(requests, board.join("db", 1, who))
	}
	order := ""
	for len(requests) > 0 {
		at := slices.IndexFunc(requests, isAdmitted)
		order += users[at]
		board.leave("db", users[at], requests[at])
		users, requests = slices.Delete(users, at, at+1), slices.Delete(requests, at, at+1)
	}
	require.Equal(t, "abcabaa", order)
	require.Empty(t, board.lines)
}

func TestGivingUpLeavesNothingBehind(t *testing.T) {
	var board Board
	free, err := board.Take(t.Context(), "db", 1, "a", func() { t.Fatal("the first had to wait") })
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	_, err = board.Take(ctx, "db", 1, "b", cancel)
	require.ErrorIs(t, err, context.Canceled)
	free()
	require.Empty(t, board.lines)
}

func TestAnyOrderOfComingAndGoingKeepsTheRules(t *testing.T) {
	type asked struct {
		who string
		*request
	}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var board Board
		var present []asked
		width, users := 1+random.IntN(9), 1+random.IntN(6)
		for range 200 {
			if len(present) == 0 || random.IntN(20) < 11 {
				who := fmt.Sprint(random.IntN(users))
				present = append(present, asked{who, board.join("db", width, who)})
			} else {
				at := random.IntN(len(present))
				board.leave("db", present[at].who, present[at].request)
				present = slices.Delete(present, at, at+1)
			}
			total, running := 0, map[string]int{}
			for _, a := range present {
				if isAdmitted(a.request) {
					total++
					running[a.who]++
				}
			}
			require.LessOrEqual(t, total, width, "seed %d", seed)
			for _, a := range present {
				require.LessOrEqual(t, running[a.who], Share(width), "seed %d", seed)
				if !isAdmitted(a.request) {
					require.True(t, total == width || running[a.who] > 0 && total >= Share(width), "seed %d: a query waits for nothing", seed)
				}
			}
		}
	}
}
