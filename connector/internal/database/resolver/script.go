package resolver

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

//go:embed connection.js
var connectionSource string

const (
	scriptName   = "resolver"
	maxCallDepth = 1000
)

// runScript runs in the child, and returns its last word to the parent.
func runScript(j assignment, ask func(query string) string) request {
	// The function allows a top-level return. It opens on the first line, so that line numbers hold.
	// With source maps on, a sourceMappingURL comment would open a local file.
	tree, err := parser.ParseFile(nil, scriptName, "(function () {"+j.Source+"\n})()", 0, parser.WithDisableSourceMaps)
	if err != nil {
		return failure(err)
	}
	program, err := goja.CompileAST(tree, false)
	if err != nil {
		return failure(err)
	}
	vm, err := newRuntime(j.Key, ask)
	if err != nil {
		return failure(err)
	}
	value, err := vm.RunProgram(program)
	if err != nil {
		return failure(err)
	}
	return request{Returned: describe(value)}
}

func newRuntime(key string, ask func(string) string) (*goja.Runtime, error) {
	vm := goja.New()
	vm.SetParserOptions(parser.WithDisableSourceMaps) // For eval and Function.
	vm.SetMaxCallStackSize(maxCallDepth)
	factory, err := vm.RunString(connectionSource)
	if err != nil {
		return nil, err
	}
	connect, _ := goja.AssertFunction(factory)
	connection, err := connect(goja.Undefined(), vm.ToValue(ask))
	return vm, errors.Join(err, vm.Set("connection", connection), vm.Set("resolveKey", key))
}

func describe(value goja.Value) *returned {
	switch {
	case goja.IsUndefined(value), goja.IsNull(value), goja.IsString(value) && value.String() == "":
		return &returned{Type: "nothing"}
	case goja.IsString(value):
		return &returned{Type: "string", Text: value.String()}
	case goja.IsNumber(value):
		return &returned{Type: "a number"}
	}
	if object, isObject := value.(*goja.Object); isObject {
		if list, isList := listOf(object); isList {
			return &returned{Type: "a list", List: list}
		}
		return &returned{Type: "an object"}
	}
	return &returned{Type: "a value that is not text"}
}

func listOf(object *goja.Object) (list []string, isList bool) {
	if object.ClassName() != "Array" {
		return nil, false
	}
	items, _ := object.Export().([]any)
	for _, item := range items {
		switch item.(type) {
		case string, int64:
			list = append(list, fmt.Sprint(item))
		default:
			return nil, false
		}
	}
	return list, true
}

func failure(err error) request {
	var (
		syntax    parser.ErrorList
		compile   *goja.CompilerSyntaxError
		overflow  *goja.StackOverflowError
		exception *goja.Exception
	)
	t := &thrown{}
	switch {
	case errors.As(err, &overflow):
		t.Message, t.Line = "Maximum call stack size exceeded", lineOf(overflow.Stack())
	case errors.As(err, &exception):
		t.Message, t.Line = exception.Value().String(), lineOf(exception.Stack())
	case errors.As(err, &syntax):
		t.Message, t.Line, t.Syntax = syntax[0].Message, syntax[0].File.Position(syntax[0].Offset).Line, true
	case errors.As(err, &compile):
		t.Message, t.Line, t.Syntax = compile.Message, compile.File.Position(compile.Offset).Line, true
	default:
		t.Message = err.Error()
	}
	return request{Thrown: t}
}

func lineOf(stack []goja.StackFrame) int {
	for _, frame := range stack {
		if frame.SrcName() == scriptName {
			return frame.Position().Line
		}
	}
	return 0
}
