package catalog

import "strings"

// Names returns those of all rows.
func Names() (names []string) {
	for _, row := range table {
		names = append(names, strings.Fields(row.names)...)
	}
	return names
}
