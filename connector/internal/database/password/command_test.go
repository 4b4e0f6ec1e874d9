package password

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func script(t *testing.T, text string) *Command { return New([]string{"sh", "-c", text}, t.TempDir()) }

func TestItRunsOnceForManyAndAgainWhenOldOrRefused(t *testing.T) {
	c := script(t, `printf x >> runs; cat runs`)
	allGet := func(refused, want string) {
		var all sync.WaitGroup
		for range 20 {
			all.Go(func() {
				got, err := c.Get(t.Context(), refused)
				assert.NoError(t, err)
				assert.Equal(t, want, got)
			})
		}
		all.Wait()
	}
	age := func(by time.Duration) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.latest.started = time.Now().Add(-by - time.Second)
	}
	allGet("", "x")
	allGet("x", "xx")
	allGet("x", "xx")
	age(maxAge)
	allGet("", "xxx")

	age(renewAfter)
	get := func() string {
		got, _ := c.Get(t.Context(), "")
		return got
	}
	require.Equal(t, "xxx", get(), "nobody waits for a renewal")
	require.Eventually(t, func() bool { return get() == "xxxx" }, time.Minute, time.Millisecond)
}

func TestWhatItPrints(t *testing.T) {
	for text, want := range map[string]string{
		`echo 'a b&c=%2F '`:            "a b&c=%2F ",
		`printf '\357\273\277abc\r\n'`: "abc",
		`echo warning >&2; printf abc`: "abc",
	} {
		got, err := script(t, text).Get(t.Context(), "")
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	got, err := New([]string{"echo", "$HOME; *"}, "").Get(t.Context(), "")
	require.NoError(t, err)
	require.Equal(t, "$HOME; *", got, "there is no shell")

	for text, want := range map[string]string{
		`echo hunter2; echo hunter2 >&2; exit 3`: "failed (exit status 3)",
		`echo hunter2 >&2`:                       "printed nothing",
		`printf '{\n"token": "hunter2"\n}'`:      "no JSON",
		`printf 'hunter2\377'`:                   "UTF-8",
		`yes hunter2`:                            "more than 16000 bytes",
	} {
		_, err := script(t, text).Get(t.Context(), "")
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestAFailureIsNotKept(t *testing.T) {
	c := New([]string{"./token"}, t.TempDir())
	_, err := c.Get(t.Context(), "")
	require.ErrorContains(t, err, "could not be started")
	require.NoError(t, os.WriteFile(filepath.Join(c.dir, "token"), []byte("#!/bin/sh\necho abc"), 0o700))
	got, err := c.Get(t.Context(), "")
	require.NoError(t, err)
	require.Equal(t, "abc", got)
}

func TestAProgramThatHangs(t *testing.T) {
	c := script(t, `echo hunter2; sleep 600`)
	c.limit = 200 * time.Millisecond
	gone, leave := context.WithCancel(t.Context())
	leave()
	_, err := c.Get(gone, "")
	require.ErrorIs(t, err, context.Canceled)
	_, err = c.Get(t.Context(), "")
	require.ErrorContains(t, err, "stopped after 200ms")
}
