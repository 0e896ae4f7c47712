// What go/types says of a project's names. It speaks the protocol that truth.py describes.
//
// A package from another module is not loaded, so what flows through it has no type.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"strings"
)

// A package is checked with and without its tests, so a symbol is known by its position, not its object.
var (
	positions = token.NewFileSet()
	standard  = importer.ForCompiler(positions, "source", nil)
	sources   = map[string]*source{}
	info      = &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	objects   []types.Object
)

// A source is one folder of the project.
type source struct {
	code, tests, externalTests []*ast.File
	checked                    *types.Package
}

// An imports finds packages, preferring the one that it holds.
type imports struct{ tested *types.Package }

func (i imports) Import(name string) (*types.Package, error) {
	folder := sources[name]
	if i.tested != nil && i.tested.Path() == name {
		return i.tested, nil
	} else if folder == nil && strings.Contains(strings.Split(name, "/")[0], ".") {
		return nil, fmt.Errorf("%s is in another module", name)
	} else if folder == nil {
		return standard.Import(name)
	} else if folder.checked == nil {
		folder.checked = check(name, folder.code, nil)
	}
	return folder.checked, nil
}

func check(name string, files []*ast.File, tested *types.Package) *types.Package {
	config := types.Config{Importer: imports{tested}, Error: func(error) {}}
	checked, _ := config.Check(name, positions, files, info)
	return checked
}

func importPath(folder string) string {
	manifest, _ := os.ReadFile(path.Join(folder, "go.mod"))
	if module := regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(manifest); module != nil {
		return string(module[1])
	}
	return importPath(path.Dir(folder)) + "/" + path.Base(folder)
}

// read parses the files that this platform builds, and returns their names.
func read(names []string) (covered []string) {
	for _, name := range names {
		built, _ := build.Default.MatchFile(path.Split(name))
		file, err := parser.ParseFile(positions, name, nil, 0)
		if !built || err != nil {
			continue
		}
		covered = append(covered, name)
		key := importPath(path.Dir(name))
		if sources[key] == nil {
			sources[key] = &source{}
		}
		if folder := sources[key]; strings.HasSuffix(file.Name.Name, "_test") {
			folder.externalTests = append(folder.externalTests, file)
		} else if strings.HasSuffix(name, "_test.go") {
			folder.tests = append(folder.tests, file)
		} else {
			folder.code = append(folder.code, file)
		}
	}
	return covered
}

// collect keeps the objects seen so far, which the next check of the same files replaces in info.
func collect() {
	for _, seen := range []map[*ast.Ident]types.Object{info.Defs, info.Uses} {
		for _, object := range seen {
			objects = append(objects, object)
		}
	}
}

func kindOf(object types.Object) string {
	switch object := object.(type) {
	case *types.Func:
		if object.Signature().Recv() != nil {
			return "method"
		}
		return "function"
	case *types.TypeName:
		if object.Parent() == object.Pkg().Scope() {
			return "type"
		}
	case *types.Var, *types.Const:
		if field, ok := object.(*types.Var); ok && field.IsField() && !field.Embedded() {
			return "field"
		} else if object.Parent() == object.Pkg().Scope() {
			return "constant"
		}
	}
	return ""
}

// family returns the methods that a method implements or is implemented by.
func family(method types.Object) map[token.Pos]bool {
	interfaces, named := map[*types.Interface]bool{}, map[types.Type]bool{}
	for _, object := range objects {
		if name, ok := object.(*types.TypeName); ok {
			named[name.Type()] = true
		} else if namesake, ok := object.(*types.Func); ok && namesake.Name() == method.Name() {
			if receiver := namesake.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
				interfaces[receiver.Type().Underlying().(*types.Interface)] = true
			}
		}
	}
	related := map[token.Pos]bool{}
	for candidate := range named {
		if !types.IsInterface(candidate) {
			candidate = types.NewPointer(candidate)
		}
		concrete, _, _ := types.LookupFieldOrMethod(candidate, true, method.Pkg(), method.Name())
		for contract := range interfaces {
			abstract, _, _ := types.LookupFieldOrMethod(contract, true, method.Pkg(), method.Name())
			if concrete == nil || abstract == nil || !types.Implements(candidate, contract) {
				continue
			} else if concrete.Pos() == method.Pos() {
				related[abstract.Pos()] = true
			} else if abstract.Pos() == method.Pos() {
				related[concrete.Pos()] = true
			}
		}
	}
	delete(related, method.Pos())
	return related
}

func place(at token.Pos) []any {
	position := positions.PositionFor(at, false)
	return []any{position.Filename, position.Line}
}

func places(names map[*ast.Ident]types.Object, wanted map[token.Pos]bool) [][]any {
	found := [][]any{}
	for name, object := range names {
		if object != nil && wanted[object.Pos()] {
			found = append(found, place(name.Pos()))
		}
	}
	return found
}

func main() {
	if err := os.Chdir(os.Args[1]); err != nil {
		panic(err)
	}
	covered := read(os.Args[2:])
	for name := range sources {
		imports{}.Import(name)
	}
	collect()
	for name, folder := range sources {
		check(name+"_test", folder.externalTests, check(name, append(folder.code, folder.tests...), nil))
	}
	collect()

	var defined []types.Object
	var definitions [][]any
	for name, object := range info.Defs {
		if object != nil && kindOf(object) != "" {
			defined = append(defined, object)
			definitions = append(definitions, append(place(name.Pos()), name.Name, kindOf(object)))
		}
	}
	output := json.NewEncoder(os.Stdout)
	output.Encode(map[string]any{"files": covered, "definitions": definitions})
	for number := 0; ; {
		if _, err := fmt.Scan(&number); err != nil {
			return
		}
		object := defined[number]
		answer := map[string]any{"references": places(info.Uses, map[token.Pos]bool{object.Pos(): true})}
		if kindOf(object) == "method" {
			related := family(object)
			answer["declarations"], answer["family"] = places(info.Defs, related), places(info.Uses, related)
		}
		output.Encode(answer)
	}
}
