package config

import (
	"cmp"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// SSH is a bastion, through which an environment's databases are reached.
type SSH struct {
	// Address is host:port.
	Address, User, KeyFile, KnownHosts string
}

var bastionName = regexp.MustCompile(`^\w[\w.-]*$`)

func readSSH(environment *table) *SSH {
	t := environment.section("ssh")
	if t.values == nil {
		return nil
	}
	t.require("host", "Name the bastion, such as bastion.internal or bastion.internal:2222")
	t.require("user", "Name the account on the bastion")
	t.require("key", "Name the file of that account's private key")
	t.require("known_hosts", "Name a file with the bastion's public key, as `ssh-keyscan` prints it")
	written := strings.ToLower(t.text("host")) // as known_hosts has it
	host, port, err := net.SplitHostPort(written)
	if err != nil {
		host = strings.Trim(written, "[]")
	}
	number, badPort := strconv.ParseUint(cmp.Or(port, "22"), 10, 16)
	if _, notIP := netip.ParseAddr(host); t.has("host") && (badPort != nil || number == 0 || notIP != nil && !bastionName.MatchString(host)) {
		t.reject("host", `must be a host with an optional port, such as "bastion.internal:2222". The account goes in user`)
	}
	ssh := &SSH{net.JoinHostPort(host, strconv.FormatUint(number, 10)), t.text("user"), t.file("key"), t.file("known_hosts")}
	// They are read at each login.
	delete(t.doc.files, ssh.KeyFile)
	delete(t.doc.files, ssh.KnownHosts)
	return ssh
}

var argumentPattern = regexp.MustCompile(`^[^\x00]+$`)

func readPasswordCommand(t *table) []string {
	const want = `a program and its arguments, each in its own quotes, such as ["gcloud", "sql", "generate-login-token"]`
	args := t.list("password_command", argumentPattern, want)
	if t.has("password_command") && len(args) == 0 {
		t.reject("password_command", "must be %s", want)
	}
	return args
}
