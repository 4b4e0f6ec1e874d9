// Package extension embeds the built Chrome extension in the connector.
package extension

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Files returns the unpacked extension, as `go tool task build` left it.
func Files() (fs.FS, error) { return fs.Sub(built, "dist") }

// ID follows from the key in manifest.json, wherever the extension is loaded from.
const ID = "lnpnopkjanpljghmclgfkbjihidnjmbf"
