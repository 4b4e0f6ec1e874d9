package demo

import (
	"context"
	"fmt"
	"os"

	"reckon/connector/internal/browser"
	"reckon/connector/internal/launch"
	"reckon/protocol"
)

// panelWidth is the side panel's usual width.
const panelWidth = 360

const clickExample = `() => {
	const button = [...document.querySelectorAll("button")].find((b) => b.textContent.trim() === "Run the example");
	button?.click();
	return button !== undefined;
}`

const chartShown = `() => {
	const chart = document.querySelector('[role="log"]:not([aria-busy="true"]) img');
	return chart?.naturalWidth > 0 && !document.getAnimations().some(({ timeline }) => timeline === document.timeline);
}`

// wholeHeight is how tall the panel must be to show its thread without scrolling.
// The message box gives up its focus, whose ring and caret would be in the picture.
const wholeHeight = `() => {
	document.activeElement.blur();
	let scroller = document.querySelector('[role="log"]');
	while (scroller && scroller.scrollHeight <= scroller.clientHeight) scroller = scroller.parentElement;
	return innerHeight + (scroller ? scroller.scrollHeight - scroller.clientHeight + 1 : 0);
}`

// runExample clicks the panel's own button, and prints what the sandbox then posted to the connector.
func (d *demo) runExample(ctx context.Context, panel *browser.Page) error {
	ctx, cancel := launch.WithPatience(ctx)
	defer cancel()
	fmt.Fprintf(d.Out, "%s\n\n", d.app.Example.Question)
	if err := panel.Until(ctx, clickExample); err != nil {
		return err
	}
	for i := range d.app.Example.Steps {
		step, err := d.endOfStep(ctx, i)
		if err != nil {
			return err
		}
		if step.Outcome != protocol.OutcomeOK {
			return fmt.Errorf("the example's step %q did not succeed: %s", step.Title, step.Error)
		}
		fmt.Fprintf(d.Out, "%s  %-26s %s\n", step.ID, step.Title, figures(step))
	}
	return d.saveScreenshot(ctx, panel)
}

func (d *demo) endOfStep(ctx context.Context, index int) (step protocol.Step, err error) {
	err = browser.Poll(ctx, func() (bool, error) {
		history, err := d.app.Investigations.History(ctx, visitor, "", "", false)
		if err != nil || len(history.Investigations) == 0 {
			return false, err
		}
		thread, err := d.app.Investigations.Thread(ctx, visitor, history.Investigations[0].ID)
		if index < len(thread.Steps) {
			step = thread.Steps[index]
		}
		return step.State == protocol.StepEnded, err
	})
	return step, err
}

func figures(step protocol.Step) string {
	switch step.Tool {
	case protocol.ToolQuery, protocol.ToolMeasure:
		return fmt.Sprintf("%d rows", *step.Rows)
	case protocol.ToolRenderChart:
		return "drawn"
	default:
		return string(step.Value)
	}
}

func (d *demo) saveScreenshot(ctx context.Context, panel *browser.Page) error {
	if err := panel.Until(ctx, chartShown); err != nil {
		return err
	}
	var height int
	if err := panel.Evaluate(ctx, &height, wholeHeight); err != nil {
		return err
	}
	picture, err := panel.Screenshot(ctx, panelWidth, height)
	if err != nil {
		return err
	}
	if err := os.WriteFile(d.Screenshot, picture, 0o644); err != nil {
		return fmt.Errorf("save the screenshot: %w; choose another path with --screenshot", err)
	}
	fmt.Fprintf(d.Out, "\nSaved a screenshot of the side panel to %s\n", d.Screenshot)
	return nil
}
