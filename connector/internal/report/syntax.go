package report

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// The limits of a snippet that is parsed.
const (
	maxNesting     = 50
	maxOtherArrows = 5
)

// plainArrow matches parameters that have no room for a default value, a string or a comment.
var plainArrow = regexp.MustCompile(`([\w$]|\([\w$ ,.:{}\[\]]*\)) *=>`)

// parse returns a snippet's statements, or nil if it cannot be read, or not quickly.
func parse(code string) *ast.BlockStatement {
	if tangled(code) {
		return nil
	}
	// The wrapper admits top-level await and return. A source map's comment would open a local file.
	program, err := parser.ParseFile(nil, "", "async function f() {"+code+"\n}", 0, parser.WithDisableSourceMaps)
	if err != nil || len(program.Body) != 1 {
		return nil
	}
	return program.Body[0].(*ast.FunctionDeclaration).Function.Body
}

// tangled looks for deep brackets, and for arrow functions that may have another in their
// parameters: each level of those doubles the parser's time.
func tangled(code string) bool {
	depth := 0
	for _, char := range code {
		if strings.ContainsRune(")]}", char) {
			depth = max(depth-1, 0)
		} else if strings.ContainsRune("([{", char) {
			if depth++; depth > maxNesting {
				return true
			}
		}
	}
	return strings.Count(code, "=>")-len(plainArrow.FindAllStringIndex(code, -1)) > maxOtherArrows
}

// walk visits a node and all below it. goja has no walker of its own.
func walk(node ast.Node, visit func(ast.Node)) {
	if node == nil {
		return
	}
	visit(node)
	for _, child := range children(node) {
		walk(child, visit)
	}
}

// children leaves out a property's name after a dot, which goja holds by value.
func children(node ast.Node) []ast.Node {
	var found []ast.Node
	add := func(value reflect.Value) {
		if kind := value.Kind(); (kind == reflect.Pointer || kind == reflect.Interface) && !value.IsNil() {
			if child, ok := value.Interface().(ast.Node); ok {
				found = append(found, child)
			}
		}
	}
	for field, value := range reflect.Indirect(reflect.ValueOf(node)).Fields() {
		switch {
		case field.Name == "DeclarationList": // repeats the function's var statements
		case value.Kind() == reflect.Slice:
			for _, item := range value.Seq2() {
				add(item)
			}
		case field.Name == "LexicalDeclaration": // a for loop's
			add(value.Addr())
		default:
			add(value)
		}
	}
	return found
}

// nameOf is the variable that a node is, if it is one.
func nameOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Identifier:
		return node.Name.String()
	case *ast.PropertyShort:
		return node.Name.Name.String()
	}
	return ""
}

func namesIn(root ast.Node) nameSet {
	names := nameSet{}
	walk(root, func(node ast.Node) {
		if name := nameOf(node); name != "" {
			names[name] = true
		}
	})
	return names
}

func contains[T ast.Node](root ast.Node) (found bool) {
	walk(root, func(node ast.Node) {
		_, ok := node.(T)
		found = found || ok
	})
	return found
}

func methodOf(call *ast.CallExpression) (receiver ast.Expression, method string) {
	if dot, ok := call.Callee.(*ast.DotExpression); ok {
		return dot.Left, dot.Identifier.Name.String()
	}
	return nil, ""
}

// addDeferred gathers the names inside functions that may outlive the snippet:
// all but those that a method such as filter calls at once.
func addDeferred(node ast.Node, names nameSet) {
	switch node := node.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
		maps.Copy(names, namesIn(node))
		return
	case *ast.CallExpression:
		if _, method := methodOf(node); method != "" && (method == "sort" || !slices.Contains(mutatingMethods, method)) {
			addDeferred(node.Callee, names)
			for _, argument := range node.ArgumentList {
				for _, child := range children(argument) {
					addDeferred(child, names)
				}
			}
			return
		}
	}
	for _, child := range children(node) {
		addDeferred(child, names)
	}
}

// givesValue says whether a statement is there for its value, which a loop is not.
func givesValue(statement ast.Statement) bool {
	switch statement := statement.(type) {
	case *ast.ExpressionStatement:
		if call, ok := statement.Expression.(*ast.CallExpression); ok {
			_, method := methodOf(call)
			return method != "forEach" && method != "log"
		}
		return true
	case *ast.ForStatement, *ast.ForOfStatement, *ast.ForInStatement, *ast.WhileStatement:
		return false
	}
	return true
}
