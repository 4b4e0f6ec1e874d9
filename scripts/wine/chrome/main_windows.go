// Chrome stands in for the browser under Wine. It takes its pipes as Chrome does on Windows, and says yes to all that a start asks.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

const yes = `{"targetInfos": [{"targetId": "tab", "url": "about:blank"}], "sessionId": "tab", "result": {"value": true}}`

func main() {
	// In an administrator's terminal, Chrome otherwise leaves the work to a new process, which has no pipes.
	if !slices.Contains(os.Args, "--do-not-de-elevate") {
		return
	}
	var in, out uintptr
	for _, arg := range os.Args {
		_, _ = fmt.Sscanf(arg, "--remote-debugging-io-pipes=%d,%d", &in, &out)
	}
	commands, replies := bufio.NewReader(os.NewFile(in, "commands")), os.NewFile(out, "replies")
	for {
		var command struct {
			ID     int
			Method string
		}
		text, err := commands.ReadBytes(0)
		if err != nil || json.Unmarshal(text[:len(text)-1], &command) != nil || command.Method == "Browser.close" {
			return
		}
		fmt.Fprintf(replies, "{\"id\": %d, \"result\": %s}\x00", command.ID, yes)
	}
}
