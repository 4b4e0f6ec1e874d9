// Package control lets the command line speak to the running connector. It listens on loopback, apart from
// the users' port, and admits whoever can read a file in data_dir: the people who could edit the store anyway.
package control

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"reckon/protocol"
)

// Service is what a running connector does when asked. A Client is one too.
type Service interface {
	// Files is config.Config.Files of the configuration in use.
	Files(context.Context) (map[string]string, error)
	// Connections checks the databases and the model with that configuration.
	Connections(context.Context) ([]protocol.Check, error)
	// Reload takes the configuration as it is now, or says why it keeps the one in use.
	Reload(ctx context.Context, administrator string) error
}

// Client is the way to one running connector, and the content of its file.
type Client struct {
	Address string `json:"address"`
	Secret  string `json:"secret"`
}

// path has the users' address in it, since connectors may share a data_dir.
func path(dataDir, address string) string {
	return filepath.Join(dataDir, "control-"+strings.ReplaceAll(address, ":", "_")+".json")
}

// Listen answers for service until stop is called, as it must be even after an error.
// The addresses are the ways to write the one that its users call.
func Listen(dataDir string, addresses []string, service Service) (stop func(), _ error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return func() {}, err
	}
	way := Client{Address: listener.Addr().String(), Secret: rand.Text()}
	server := &http.Server{Handler: handler(way.Secret, service), ReadTimeout: 10 * time.Second, MaxHeaderBytes: 4096}
	go func() { _ = server.Serve(listener) }()
	text, _ := json.Marshal(way)
	err = os.MkdirAll(dataDir, 0o700)
	for _, address := range addresses {
		err = cmp.Or(err, os.WriteFile(path(dataDir, address), text, 0o600))
	}
	return func() {
		for _, address := range addresses {
			_ = os.Remove(path(dataDir, address))
		}
		_ = server.Close()
	}, err
}

func handler(secret string, service Service) http.Handler {
	routes := http.NewServeMux()
	handle := func(name string, answer func(*http.Request) (any, error)) {
		routes.HandleFunc("POST /"+name, func(w http.ResponseWriter, r *http.Request) {
			if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+secret)) != 1 {
				http.Error(w, "the control file in data_dir is not this connector's", http.StatusUnauthorized)
			} else if value, err := answer(r); err != nil {
				http.Error(w, err.Error(), http.StatusConflict)
			} else {
				_ = json.NewEncoder(w).Encode(value)
			}
		})
	}
	handle("files", func(r *http.Request) (any, error) { return service.Files(r.Context()) })
	handle("connections", func(r *http.Request) (any, error) { return service.Connections(r.Context()) })
	handle("reload", func(r *http.Request) (any, error) { return nil, service.Reload(r.Context(), r.FormValue("by")) })
	return routes
}
