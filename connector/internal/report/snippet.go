package report

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

type nameSet map[string]bool

// effects is what a step may do to the sandbox. Every doubt counts as a yes:
// a needless step costs a little time, and a missing one gives wrong figures.
type effects struct {
	// reads may see what an earlier step left.
	reads nameSet
	// binds surely get a new value, and assigns perhaps.
	binds, assigns nameSet
	// mutates is set if it may change an object that it did not make.
	mutates bool
	// deferred are named inside functions that a later step may call.
	deferred nameSet
	// opaque is set when nothing is known.
	opaque bool
	// yields is set if it ends with a value to look at, not with a definition.
	yields bool
}

var (
	mutatingMethods = []string{"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin",
		"set", "add", "delete", "clear", "next", "setTime", "setDate", "setMonth", "setFullYear", "setHours",
		"setUTCDate", "setUTCMonth", "setUTCFullYear", "setUTCHours"}
	mutatingFunctions = []string{"assign", "defineProperty", "defineProperties", "setPrototypeOf", "deleteProperty"}
	copyingMethods    = []string{"map", "filter", "slice", "concat", "flat", "flatMap", "from", "keys", "values", "entries", "split"}
	escapeHatches     = []string{"globalThis", "self", "eval", "Function", "Reflect"}
)

// snippet gathers effects, one top-level statement after another.
type snippet struct {
	effects
	// fresh names hold an array or object that this snippet made.
	fresh nameSet
}

func effectsOf(code string) effects {
	s := snippet{effects{reads: nameSet{}, binds: nameSet{}, assigns: nameSet{}, deferred: nameSet{}}, nameSet{}}
	body := parse(code)
	if body == nil {
		s.opaque, s.yields = true, true
		return s.effects
	}
	addDeferred(body, s.deferred)
	for _, statement := range body.List {
		defines := s.define(statement)
		if !defines {
			walk(statement, s.visit)
		}
		s.yields = !defines && givesValue(statement)
	}
	return s.effects
}

// define handles a statement that gives top-level names new values, and says whether it was one.
func (s *snippet) define(statement ast.Statement) bool {
	switch statement := statement.(type) {
	case *ast.LexicalDeclaration:
		s.bindAll(statement.List)
	case *ast.VariableStatement:
		s.bindAll(statement.List)
	case *ast.FunctionDeclaration:
		s.binds[statement.Function.Name.Name.String()] = true
		walk(statement, s.visit)
	case *ast.ClassDeclaration:
		s.binds[statement.Class.Name.Name.String()] = true
		walk(statement, s.visit)
	case *ast.ExpressionStatement:
		assignment, ok := statement.Expression.(*ast.AssignExpression)
		if !ok || assignment.Operator != token.ASSIGN || nameOf(assignment.Left) == "" {
			return false
		}
		s.bind(assignment.Left, assignment.Right)
	default:
		return false
	}
	return true
}

func (s *snippet) bindAll(bindings []*ast.Binding) {
	for _, binding := range bindings {
		s.bind(binding.Target, binding.Initializer)
	}
}

func (s *snippet) bind(target, value ast.Expression) {
	walk(value, s.visit)
	if name := nameOf(target); name != "" && value != nil {
		s.binds[name], s.fresh[name] = true, s.isFresh(value)
		return
	}
	walk(target, s.visit)
	s.change(target)
}

func (s *snippet) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.Identifier, *ast.PropertyShort:
		name := nameOf(node)
		if !s.binds[name] {
			s.reads[name] = true
		}
		s.opaque = s.opaque || slices.Contains(escapeHatches, name)
	case *ast.AssignExpression:
		s.change(node.Left)
	case *ast.UnaryExpression:
		if node.Operator == token.INCREMENT || node.Operator == token.DECREMENT || node.Operator == token.DELETE {
			s.change(node.Operand)
		}
	case *ast.VariableStatement:
		// Even inside a block, var declares at the top.
		for _, binding := range node.List {
			s.change(binding.Target)
		}
	case *ast.ForIntoExpression:
		s.change(node.Expression)
	case *ast.CallExpression:
		s.call(node)
	}
}

func (s *snippet) change(target ast.Expression) {
	switch target := target.(type) {
	case *ast.DotExpression:
		s.mutate(target.Left)
	case *ast.BracketExpression:
		s.mutate(target.Left)
	default:
		for name := range namesIn(target) {
			s.assigns[name], s.fresh[name] = true, false
		}
		s.mutates = s.mutates || contains[*ast.DotExpression](target) || contains[*ast.BracketExpression](target)
	}
}

func (s *snippet) call(call *ast.CallExpression) {
	receiver, method := methodOf(call)
	switch {
	case slices.Contains(mutatingMethods, method):
		s.mutate(receiver)
	case slices.Contains(mutatingFunctions, method) && len(call.ArgumentList) > 0:
		s.mutate(call.ArgumentList[0])
	}
}

func (s *snippet) mutate(object ast.Expression) {
	s.mutates = s.mutates || !s.isFresh(object)
	// What is added to a prototype is used without being named.
	root := object
	for dot, ok := root.(*ast.DotExpression); ok; dot, ok = root.(*ast.DotExpression) {
		s.opaque = s.opaque || dot.Identifier.Name == "prototype"
		root = dot.Left
	}
	if name := nameOf(root); name != "" && !s.isFresh(root) {
		s.assigns[name] = true
	}
}

func (s *snippet) isFresh(value ast.Expression) bool {
	switch value := value.(type) {
	case *ast.ArrayLiteral, *ast.ObjectLiteral, *ast.NewExpression:
		return true
	case *ast.CallExpression:
		_, method := methodOf(value)
		return slices.Contains(copyingMethods, method)
	}
	return s.fresh[nameOf(value)]
}
