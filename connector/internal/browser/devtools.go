package browser

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// ErrClosed is the end of a call whose browser or page has closed or crashed.
var ErrClosed = errors.New("the browser closed")

type params map[string]any

type command struct {
	ID      int    `json:"id"`
	Session string `json:"sessionId,omitempty"`
	Method  string `json:"method"`
	Params  params `json:"params,omitempty"`
}

// message is a reply, which has an ID, or an event.
type message struct {
	ID     int
	Result json.RawMessage
	Error  *struct{ Message string }

	Method    string
	SessionID string
	Params    struct{ SessionID string }
}

// devtools speaks the DevTools protocol over a pair of pipes: JSON messages, each ended by a zero byte.
// It is safe for concurrent use.
type devtools struct {
	commands chan []byte
	// root is the browser's own session, within which each page's lasts.
	root session

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan message
	pages   map[string]context.CancelFunc
}

// session addresses the browser, or one page of it.
type session struct {
	devtools *devtools
	id       string
	life     context.Context
}

func newDevtools(commands io.Writer, messages io.Reader) *devtools {
	life, end := context.WithCancel(context.Background())
	d := &devtools{commands: make(chan []byte), waiting: map[int]chan message{}, pages: map[string]context.CancelFunc{}}
	d.root = session{devtools: d, life: life}
	go func() {
		defer end()
		d.read(bufio.NewReader(messages))
	}()
	go d.write(commands)
	return d
}

// write has a goroutine of its own, so that a browser that has stopped reading holds up no caller past its context.
func (d *devtools) write(pipe io.Writer) {
	for {
		select {
		case text := <-d.commands:
			_, _ = pipe.Write(text) // if the browser has gone, read finds out
		case <-d.root.life.Done():
			return
		}
	}
}

func (d *devtools) read(pipe *bufio.Reader) {
	for {
		text, err := pipe.ReadBytes(0)
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(text[:len(text)-1], &m) == nil {
			d.deliver(m)
		}
	}
}

func (d *devtools) deliver(m message) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var gone string
	switch m.Method {
	case "Inspector.targetCrashed":
		gone = m.SessionID
	case "Target.detachedFromTarget":
		gone = m.Params.SessionID
	}
	if end, known := d.pages[gone]; known {
		end()
		delete(d.pages, gone)
	}
	if reply, wanted := d.waiting[m.ID]; wanted {
		reply <- m
		delete(d.waiting, m.ID)
	}
}

// attach opens a page's session, which ends when the page closes or crashes.
func (d *devtools) attach(ctx context.Context, target string) (session, error) {
	var attached struct{ SessionID string }
	if err := d.root.call(ctx, "Target.attachToTarget", params{"targetId": target, "flatten": true}, &attached); err != nil {
		return session{}, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	page := session{devtools: d, id: attached.SessionID}
	page.life, d.pages[page.id] = context.WithCancel(d.root.life)
	return page, nil
}

// expect numbers a call, and listens for its reply until forget is called.
func (d *devtools) expect() (id int, reply chan message, forget func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastID++
	id, reply = d.lastID, make(chan message, 1)
	d.waiting[id] = reply
	return id, reply, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.waiting, id)
	}
}

// call runs a method. result may be nil.
func (s session) call(ctx context.Context, method string, args params, result any) error {
	id, reply, forget := s.devtools.expect()
	defer forget()
	text, err := json.Marshal(command{ID: id, Session: s.id, Method: method, Params: args})
	if err != nil {
		return err
	}
	text = append(text, 0)
	for unsent := s.devtools.commands; ; {
		select {
		case unsent <- text:
			unsent = nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.life.Done():
			return ErrClosed
		case m := <-reply:
			if m.Error != nil {
				refusal := fmt.Errorf("the browser refused %s: %s", method, m.Error.Message)
				return cmp.Or(policyIn(refusal.Error()), refusal)
			}
			if result == nil {
				return nil
			}
			return json.Unmarshal(m.Result, result)
		}
	}
}
