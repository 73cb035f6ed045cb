package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/sidecar/sdk"
)

const usage = `The sidecar serves Carrier's SDK and Agones' SDK to one game, on loopback.

  sidecar              serve a GameServer of a cluster
  sidecar --local      serve a built-in server, with no cluster
  sidecar -f FILE      serve the GameServer in a manifest, with no cluster
  sidecar wait         exit with 0 once a sidecar listens on the ports

Flags:
`

type options struct {
	ports                            sdk.Ports
	name, namespace, uid, kubeconfig string
	local                            bool
	file                             string
	logLevel                         slog.Level
	wait                             bool
	waitTimeout                      time.Duration
}

var logLevels = map[string]slog.Level{
	"error": slog.LevelError, "info": slog.LevelInfo, "debug": slog.LevelDebug,
	// At this level client-go logs each request.
	"trace": -6,
}

func parseOptions(args []string) (options, error) {
	var o options
	flags := pflag.NewFlagSet("sidecar", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() { fmt.Print(usage, flags.FlagUsages()) }
	flags.BoolVar(&o.local, "local", false, "run with no cluster")
	flags.StringVarP(&o.file, "file", "f", "", "a GameServer manifest to serve, reloaded when it changes; implies --local")

	var faults []error
	portFlag := func(target *uint16, name, variable string, fallback uint16, what string) {
		*target = fallback
		if text := os.Getenv(variable); text != "" {
			if err := (*port)(target).Set(text); err != nil {
				faults = append(faults, fmt.Errorf("%s=%q: %w", variable, text, err))
			}
		}
		flags.Var((*port)(target), name, what+" ($"+variable+")")
	}
	portFlag(&o.ports.AgonesGRPC, "grpc-port", "AGONES_SDK_GRPC_PORT", v1alpha1.DefaultAgonesGRPCPort, "Agones' SDK over gRPC")
	portFlag(&o.ports.AgonesHTTP, "http-port", "AGONES_SDK_HTTP_PORT", v1alpha1.DefaultAgonesHTTPPort, "Agones' SDK over REST")
	portFlag(&o.ports.CarrierGRPC, "carrier-grpc-port", "CARRIER_SDK_GRPC_PORT", v1alpha1.DefaultCarrierGRPCPort, "Carrier's SDK over gRPC")
	portFlag(&o.ports.CarrierHTTP, "carrier-http-port", "CARRIER_SDK_HTTP_PORT", v1alpha1.DefaultCarrierHTTPPort, "Carrier's SDK over REST")

	flags.StringVar(&o.name, "gameserver-name", os.Getenv("GAMESERVER_NAME"), "the server's name ($GAMESERVER_NAME)")
	flags.StringVar(&o.namespace, "pod-namespace", os.Getenv("POD_NAMESPACE"), "the server's namespace ($POD_NAMESPACE)")
	flags.StringVar(&o.uid, "gameserver-uid", os.Getenv("GAMESERVER_UID"), "the server's UID; without it, that of the first server found ($GAMESERVER_UID)")
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "a kubeconfig file; without it or $KUBECONFIG, the Pod's account is used")
	level := flags.String("log-level", cmp.Or(os.Getenv("LOG_LEVEL"), "Info"), "Error, Info, Debug or Trace ($LOG_LEVEL)")
	flags.DurationVar(&o.waitTimeout, "wait-timeout", 30*time.Second, `how long "wait" waits`)
	if err := errors.Join(append(faults, flags.Parse(args))...); err != nil {
		return o, err
	}

	var known bool
	o.logLevel, known = logLevels[strings.ToLower(*level)]
	o.local, o.wait = o.local || o.file != "", flags.Arg(0) == "wait"
	switch {
	case !known:
		return o, fmt.Errorf("log level %q is not one of Error, Info, Debug and Trace", *level)
	case flags.NArg() > 1 || flags.NArg() == 1 && !o.wait:
		return o, fmt.Errorf("unexpected arguments %q: see --help", flags.Args())
	case !o.local && !o.wait && (o.name == "" || o.namespace == ""):
		return o, errors.New("set GAMESERVER_NAME and POD_NAMESPACE, or run with no cluster: --local")
	}
	return o, nil
}

// port is a flag that holds a port number.
type port uint16

func (p *port) Type() string   { return "port" }
func (p *port) String() string { return strconv.Itoa(int(*p)) }

func (p *port) Set(text string) error {
	number, err := strconv.ParseUint(text, 10, 16)
	if err != nil || number == 0 {
		return errors.New("a port is a number from 1 to 65535")
	}
	*p = port(number)
	return nil
}
