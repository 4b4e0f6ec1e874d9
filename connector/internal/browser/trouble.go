package browser

import (
	"errors"
	"regexp"
)

// PolicyError is a managed browser's refusal. It names no path, so anyone may be shown it.
type PolicyError struct {
	// sign matches what the browser says. That is the only word on a policy, which may have come from a file, the registry or the cloud.
	sign         *regexp.Regexp
	fault, allow string
}

var policies = []*PolicyError{
	{
		regexp.MustCompile(`remote debugging is disallowed`),
		"RemoteDebuggingAllowed keeps Reckon from driving it", "set that policy to true",
	},
	{
		regexp.MustCompile(`Headless mode is disallowed`),
		"HeadlessMode (in Edge, HeadlessModeEnabled) keeps it from running with no window", "remove that policy",
	},
	{
		regexp.MustCompile(`Target\.attachToTarget: Not allowed`),
		"DeveloperToolsAvailability keeps Reckon from driving its pages", "set that policy to 0 or 1",
	},
	{
		// The refusal of one extension is translated, and has its ID in every language.
		regexp.MustCompile(`Extensions\.loadUnpacked: .*(by the administrator|\b[a-p]{32}\b)`),
		"ExtensionInstallBlocklist, ExtensionSettings or ExtensionAllowedTypes keeps it from loading Reckon's extension from a folder",
		`stop blocking "*", and neither block nor force-install Reckon's ID (an allowlist is not enough)`,
	},
}

func (e *PolicyError) Error() string { return "the browser's policy " + e.fault }

// Remedy gives the ways round the policy.
func (e *PolicyError) Remedy() string {
	return "Ask whoever manages that browser to " + e.allow + ". " +
		"Or have them install another, such as Chrome for Testing, which has separate policies, and name it as browser.path or in RECKON_BROWSER."
}

// policyIn finds a policy in the browser's words. It is nil if they speak of none.
func policyIn(words string) error {
	for _, policy := range policies {
		if policy.sign.MatchString(words) {
			return policy
		}
	}
	return nil
}

var sandboxTrouble = regexp.MustCompile(`(?i)sandbox|namespace`)

// Remedy is the next step for whoever runs the connector, when a program would not start.
func Remedy(program string, err error) string {
	switch policy, managed := errors.AsType[*PolicyError](err); {
	case managed:
		return policy.Remedy()
	case snapOf(program) != "":
		return "That is a snap, which cannot run as a service. Install Google Chrome's or Edge's package, and leave browser.path out."
	case sandboxTrouble.MatchString(err.Error()):
		return "Chromium's own sandbox needs user namespaces. Allow them to this account: see docs/command-line.md."
	}
	return "Check that this account can run that program, or name another as browser.path."
}
