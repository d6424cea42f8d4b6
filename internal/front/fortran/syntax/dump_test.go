package syntax

import (
	"fmt"
	"reflect"
	"strings"

	"swsim/internal/diag"
	"swsim/internal/diag/source"
)

// parseText parses lines that are parted by ~.
func parseText(name, lines string, opts Options) (*File, *diag.List) {
	var diags diag.List
	return Parse(source.NewFile(name, []byte(strings.ReplaceAll(lines, "~", "\n"))), opts, &diags), &diags
}

// dump shows the fields of a tree that are set, without positions.
func dump(node any) string { return dumpValue(reflect.ValueOf(node)) }

func dumpValue(v reflect.Value) string {
	switch node := v.Interface().(type) {
	case Expr:
		return strings.ToLower(String(node))
	case At, source.Pos:
		return ""
	case Label:
		return fmt.Sprint(node, ":")
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if s, isStmt := v.Interface().(Stmt); isStmt {
			return reflect.TypeOf(s).Elem().Name() + "{" + dumpValue(reflect.ValueOf(s).Elem()) + "}"
		}
		return dumpValue(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, dumpValue(v.Index(i)))
		}
		return "[" + strings.Join(parts, "; ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !field.IsExported() || value.IsZero() {
				continue
			}
			if value.Kind() == reflect.Bool {
				parts = append(parts, field.Name)
			} else if text := dumpValue(value); text != "" {
				parts = append(parts, text)
			}
		}
		return strings.Join(parts, " ")
	}
	return fmt.Sprint(v.Interface())
}

// bracketed shows how an expression groups.
func bracketed(x Expr) string {
	switch x := x.(type) {
	case *Binary:
		return "{" + bracketed(x.X) + x.Op.String() + x.Name + bracketed(x.Y) + "}"
	case *Unary:
		return "{" + x.Op.String() + x.Name + bracketed(x.X) + "}"
	}
	return String(x)
}
