package demo

import (
	"context"
	"errors"
	"fmt"
)

const manualSteps = `The browser would not start: %v

To load the extension by hand:
  1. In Chrome, open chrome://extensions and turn on Developer mode.
  2. Choose Load unpacked, and pick %s
  3. Click Reckon in the toolbar's Extensions menu to open the side panel.
  4. Pair it with %s

`

// withoutBrowser tells the user how to do what the demo could not, and serves until they are done.
func (d *demo) withoutBrowser(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// Whoever asks for a headless run is waiting for it to exit.
	if d.Headless {
		fmt.Fprintf(d.Out, manualSteps, cause, "the folder that `reckon demo` names when run without --headless.",
			"the address and code printed there.")
		return errors.New("the worked example needs a browser")
	}
	code, err := d.app.Auth.NewCode(ctx, visitor.Grant)
	if err != nil {
		return err
	}
	fmt.Fprintf(d.Out, manualSteps, cause, d.extensionFolder(), fmt.Sprintf("the address %s and the code %s", d.address, code))
	fmt.Fprintln(d.Out, "Press Ctrl-C to end the demo.")
	<-ctx.Done()
	return nil
}
