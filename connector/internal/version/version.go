// Package version names this build.
package version

// Version is set by the linker; see the build task.
var Version = "dev"
