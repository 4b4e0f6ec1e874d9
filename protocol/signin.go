package protocol

// The routes of a sign-in, which need no token.
const (
	SignInPath       = "/v1/sign-in"
	SignInStartPath  = "/v1/sign-in/start"
	SignInFinishPath = "/v1/sign-in/finish"
)

// WaysIn answers GET SignInPath.
type WaysIn struct {
	Codes bool `json:"codes"`
	// Provider is the host at which people sign in. It is empty if they cannot.
	Provider string `json:"provider,omitempty"`
}

// SignInStart is the body of POST SignInStartPath.
type SignInStart struct {
	// Redirect is where the provider sends the browser back to, with a code and State.
	Redirect string `json:"redirect"`
	State    string `json:"state"`
	// Challenge is PKCE's, by the method S256.
	Challenge string `json:"challenge"`
	// Afresh has the provider ask who the user is, even if it knows.
	Afresh bool `json:"afresh,omitempty"`
}

// SignInPage answers a SignInStart.
type SignInPage struct {
	URL string `json:"url"`
}

// SignInFinish is the body of POST SignInFinishPath, which answers with a PairResponse.
type SignInFinish struct {
	Redirect string `json:"redirect"`
	Code     string `json:"code"`
	Verifier string `json:"verifier"`
	// Browser is as in a PairRequest.
	Browser string `json:"browser,omitempty"`
	// Replaces is the token that this browser had, expired or not. If the same user signs in, it ends.
	Replaces string `json:"replaces,omitempty"`
}
