package bastion

import (
	"errors"
	"strings"

	"golang.org/x/crypto/ssh"

	"reckon/connector/internal/database"
)

// Stage is a step on the way through a bastion.
type Stage int

// The stages, in order.
const (
	StageFiles Stage = iota
	StageConnect
	StageHostKey
	StageLogin
	StageForward
)

// Fault says where the way through a bastion ended.
type Fault struct {
	Stage Stage
	// Message names no host, account or path, since the agent reads it. Its last sentence is the next step.
	Message string
	// Cause may name them, and is for IT.
	Cause error
}

func (f *Fault) Error() string { return f.Message }

// Unwrap is the fault as a database reports it.
func (f *Fault) Unwrap() error {
	return &database.Error{Fault: database.FaultConnect, Message: f.Message}
}

const (
	unknownHost = "The bastion is not in known_hosts. " +
		"Add the lines that `ssh-keyscan -p PORT HOST` prints, once its administrator has confirmed the fingerprint that `reckon health` shows."
	changedHost = "The bastion's key is not one that known_hosts accepts: it was rebuilt, or another machine is answering. " +
		"Ask its administrator, and only if the key has changed, replace its lines with those that `ssh-keyscan -p PORT HOST` prints."
)

func handshakeFault(err error) error {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	switch mismatch, ok := errors.AsType[*ssh.AlgorithmNegotiationError](err); {
	case ok && mismatch.What == "host key":
		return &Fault{StageHostKey, changedHost, err}
	case ok:
		return &Fault{StageConnect, "The bastion offers no cipher or key exchange that Reckon has. Upgrade its SSH server.", err}
	case strings.Contains(err.Error(), "unable to authenticate"): // The library gives this one no type.
		return &Fault{StageLogin, "The bastion rejected the login. " +
			"Check ssh.user, that the key's public half is in its authorized_keys, and that it needs no second factor.", err}
	}
	return &Fault{StageConnect, "The bastion did not complete an SSH login. Check that the port in ssh.host is an SSH server's, and look in its log.", err}
}

func notForwarded(refusal *ssh.OpenChannelError) error {
	if refusal.Reason == ssh.Prohibited {
		return &Fault{StageForward, "The bastion does not allow forwarding to the database. " +
			"Allow it with AllowTcpForwarding and PermitOpen in its sshd_config, and in the key's line of authorized_keys.", refusal}
	}
	return &Fault{StageForward, "The bastion cannot reach the database. " +
		"Check that the database is running, and that its host and port are right as seen from the bastion.", refusal}
}
