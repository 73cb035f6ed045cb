package cli

import (
	"regexp"
	"strings"
)

// command words a command line of this program that reaches the same cluster and namespace, as the same user.
func (s *session) command(args ...string) string {
	return s.kubectl(append([]string{"squad"}, args...)...)
}

func (s *session) kubectl(args ...string) string {
	for _, flag := range []struct{ name, value string }{
		{"-n", *s.flags.Namespace}, {"--context", *s.flags.Context}, {"--cluster", *s.flags.ClusterName},
		{"--server", *s.flags.APIServer}, {"--kubeconfig", *s.flags.KubeConfig}, {"--user", *s.flags.AuthInfoName}, {"--as", *s.flags.Impersonate},
	} {
		if flag.value != "" {
			args = append(args, flag.name, flag.value)
		}
	}
	line := []string{"kubectl"}
	for _, arg := range args {
		line = append(line, quoted(arg))
	}
	return strings.Join(line, " ")
}

var needsNoQuotes = regexp.MustCompile(`^[-\w%+,./:=@]+$`)

// quoted is an argument as a shell must be given it.
func quoted(arg string) string {
	if needsNoQuotes.MatchString(arg) {
		return arg
	}
	return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
}
