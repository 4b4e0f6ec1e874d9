package protocol

// Shared marks an investigation that the user may read and run, but that is a colleague's.
type Shared struct {
	Owner string `json:"owner"`
	// Original is the ID of the colleague's investigation. A run of it has another ID, and takes only Recompute.
	Original string `json:"original"`
	// Behind is set in the Thread of a run if the owner has added to the original since.
	Behind bool `json:"behind,omitempty"`
}

// Sharing answers GET and PATCH /v1/investigations/{id}/shares, for the owner.
type Sharing struct {
	// With are the users that it is shared with.
	With []string `json:"with"`
	// Eligible are the others who have a pairing that covers each of its environments and tenant keys.
	Eligible []string `json:"eligible"`
}

// SharingChange is the body of that PATCH.
type SharingChange struct {
	User   string `json:"user"`
	Shared bool   `json:"shared"`
}

// LinkPath starts the address of a page that hands a browser over to the extension:
// /open/investigations/{id} or /open/reports/{id}. The page holds nothing of either, and needs no token.
const LinkPath = "/open/"

// ReadersPath lists the shared reports, and ReadersPath + "/ID" is one as a web page.
const ReadersPath = "/r"

// ReadersRedirectPath is where the sign-in provider sends a reader back.
const ReadersRedirectPath = "/r/sign-in/finish"
