// Package pinned tells which release of a library a driver was built with.
package pinned

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
)

// AnswerVersion prints the module's version and exits, if the program's one argument is --version.
func AnswerVersion(module string) {
	if !slices.Equal(os.Args[1:], []string{"--version"}) {
		return
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			if dependency.Path == module {
				fmt.Println(module, dependency.Version)
				os.Exit(0)
			}
		}
	}
	fmt.Fprintln(os.Stderr, "this build does not know its version of", module)
	os.Exit(1)
}
