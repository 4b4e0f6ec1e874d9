package protocol

import "fmt"

// Problemf returns a Problem with a formatted message.
func Problemf(code ProblemCode, format string, args ...any) *Problem {
	return &Problem{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (p *Problem) Error() string { return p.Message }
