package launch

import (
	"context"
	"errors"
	"fmt"

	"reckon/connector/internal/browser"
)

// ManualSteps takes why the browser did not start, the extension's folder, and how to pair.
const ManualSteps = `The browser would not start: %v

To load the extension by hand:
  1. In Chrome, open chrome://extensions and turn on Developer mode.
  2. Choose Load unpacked, and pick %s
  3. Click Reckon in the toolbar's Extensions menu to open the side panel.
  4. Pair it with %s

`

// ByHand tells the user how to do what OpenPanel could not, and serves until they are done.
func (s *Launched) ByHand(ctx context.Context, cause error, extensionFolder string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	why := cause.Error()
	if policy, managed := errors.AsType[*browser.PolicyError](cause); managed {
		why = fmt.Sprintf("%v.\n%s\nThe policy may bar steps 1 and 2. If IT has installed Reckon for you, begin at step 3.", policy, policy.Remedy())
	}
	code, err := s.app.Auth.NewCode(ctx, s.plan.Grant)
	if err != nil {
		return err
	}
	fmt.Fprintf(s.plan.Out, ManualSteps, why, extensionFolder, fmt.Sprintf("the address %s and the code %s", s.address, code))
	fmt.Fprintln(s.plan.Out, "Press Ctrl-C to stop.")
	<-ctx.Done()
	return nil
}
