package bastion

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/skeema/knownhosts"
	"golang.org/x/crypto/ssh"
)

// loginTimeout is under the database's, so that the error names the bastion.
const loginTimeout = 8 * time.Second

func (s Settings) logIn() (*link, error) {
	config, err := s.clientConfig()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), loginTimeout)
	defer cancel()
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", s.Address)
	if err != nil {
		return nil, &Fault{StageConnect, "The bastion cannot be reached. Check ssh.host, and any firewall or VPN on the way.", err}
	}
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	l := &link{Conn: socket}
	conn, channels, requests, err := ssh.NewClientConn(l, s.Address, config)
	if err != nil {
		return nil, handshakeFault(err)
	}
	l.client = ssh.NewClient(conn, channels, requests)
	go l.keepAlive()
	return l, nil
}

// CheckFiles says whether the key and known_hosts can be used.
func (s Settings) CheckFiles() error {
	_, err := s.clientConfig()
	return err
}

func (s Settings) clientConfig() (*ssh.ClientConfig, error) {
	key, err := readKey(s.KeyFile)
	if err != nil {
		return nil, err
	}
	known, err := readKnownHosts(s.KnownHosts)
	if err != nil {
		return nil, err
	}
	// A server has keys of several types. Left to choose, it may show one that is not on file.
	types := known.HostKeyAlgorithms(s.Address)
	return &ssh.ClientConfig{
		User: s.User, Auth: []ssh.AuthMethod{ssh.PublicKeys(key)}, HostKeyAlgorithms: types,
		HostKeyCallback: func(host string, remote net.Addr, shown ssh.PublicKey) error {
			err := known.HostKeyCallback()(host, remote, shown)
			if err == nil {
				return nil
			}
			cause := fmt.Errorf("%s shows %s %s (%w)", knownhosts.Normalize(host), shown.Type(), ssh.FingerprintSHA256(shown), err)
			if len(types) == 0 {
				return &Fault{StageHostKey, unknownHost, cause}
			}
			return &Fault{StageHostKey, changedHost, cause}
		},
	}, nil
}

func readKey(path string) (ssh.Signer, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, &Fault{StageFiles, "The SSH key cannot be read. Let the service's account read the file that ssh.key names.", err}
	}
	key, err := ssh.ParsePrivateKey(bytes.TrimPrefix(text, []byte(byteOrderMark)))
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		return nil, &Fault{StageFiles, "The SSH key has a passphrase, which a service cannot type. " +
			"Make Reckon a key of its own, with `ssh-keygen -t ed25519 -N '' -f FILE`.", errors.New(path)}
	} else if err != nil {
		return nil, &Fault{StageFiles, "The SSH key is not a private key in OpenSSH's or PEM format. " +
			"Set ssh.key to the private key, and not to a .pub or .ppk file.", fmt.Errorf("%s: %w", path, err)}
	}
	return key, nil
}

const byteOrderMark = "\ufeff"

func readKnownHosts(path string) (*knownhosts.HostKeyDB, error) {
	// The library would take the mark for part of the first host's name.
	if text, _ := os.ReadFile(path); strings.HasPrefix(string(text), byteOrderMark) || bytes.Contains(text, []byte{0}) {
		return nil, &Fault{StageFiles, "The known_hosts file is UTF-16, or has a byte-order mark. Save it as ASCII.", errors.New(path)}
	}
	known, err := knownhosts.NewDB(path)
	if err != nil {
		return nil, &Fault{StageFiles, "The known_hosts file cannot be read. " +
			"Let the service's account read it, and give it only lines such as `ssh-keyscan` prints.", err}
	}
	return known, nil
}
