package checkout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/checkout/gittest"
)

// BenchmarkAMillionLines takes turns with git grep, which does the same search and prints it to nowhere.
func BenchmarkAMillionLines(b *testing.B) {
	random, files := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	words := strings.Fields("order invoice customer total status payment refund account shipment price")
	word := func() string { return words[random.IntN(len(words))] }
	for n := range 5000 {
		var text strings.Builder
		for range 199 {
			fmt.Fprintf(&text, "    %s_%d = %s.%s(%d)\n", word(), random.IntN(100), word(), word(), random.IntN(1000))
		}
		last := "end\n"
		if n%500 == 499 {
			last = "STATUS_FRAUD_HOLD = 7\n"
		}
		files[fmt.Sprintf("app/%d/%d.rb", n/100, n)] = text.String() + last
	}
	repo := gittest.New(b, files)
	for name, search := range map[string]string{"rare": "fraud_hold", "common": "invoice", "two words": "status fraud"} {
		b.Run(name, func(b *testing.B) {
			args := strings.Fields("grep -n -i -F -e " + strings.ReplaceAll(search, " ", " --and -e "))
			var ours, gits time.Duration
			for b.Loop() {
				began := time.Now()
				require.NoError(b, repo.Command(args...).Run())
				gits += time.Since(began)

				began = time.Now()
				code, err := Open(repo.Dir)
				require.NoError(b, err)
				found, err := code.Search(b.Context(), strings.Fields(search), "")
				require.NoError(b, err)
				require.NoError(b, code.Close())
				ours += time.Since(began)
				require.GreaterOrEqual(b, len(found.Files), 10)
			}
			b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
			b.ReportMetric(float64(gits)/float64(b.N), "git-ns/op")
			b.ReportMetric(float64(ours)/float64(gits), "×git")
		})
	}
}
