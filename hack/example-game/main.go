// Command example-game is a small UDP game that counts its players and either answers Squadron's gate
// hooks or calls Agones' SDK.
// docs/demo.md describes its protocol and its environment.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Getenv)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, env func(string) string) error {
	g := newGame(cmp.Or(env("GAMESERVER_NAME"), "local"), cmp.Or(env("GAME_BUILD"), "dev"))
	if g.build == "broken" {
		return errors.New(`the build "broken" crashes on purpose`)
	}

	g.takesFaults = env("GAME_FAULTS") == "true"

	players, err := net.ListenPacket("udp", net.JoinHostPort(env("GAME_HOST"), cmp.Or(env("SQUADRON_PORT_GAME"), "7777")))
	if err != nil {
		return fmt.Errorf("opening SQUADRON_PORT_GAME: %w", err)
	}
	defer players.Close()
	ended := make(chan error, 2)
	go func() { ended <- g.serve(players) }()

	// Either way this comes second, so that the game never says ready before players can connect.
	if afterMatch := env("GAME_SDK"); afterMatch != "" {
		s, err := newSDK(cmp.Or(env("AGONES_SDK_HTTP_PORT"), "9358"), afterMatch)
		if err != nil {
			return err
		}
		log.Printf("%s, build %s: players on udp %s, the SDK at %s", g.name, g.build, players.LocalAddr(), s.url)
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			s.run(ctx, g)
			ended <- nil
		}()
		return firstOf(ctx, ended)
	}
	hooks, err := net.Listen("tcp", net.JoinHostPort(env("GAME_HOST"), cmp.Or(env("SQUADRON_PORT_HOOKS"), "8080")))
	if err != nil {
		return fmt.Errorf("opening SQUADRON_PORT_HOOKS: %w", err)
	}
	server := &http.Server{Handler: g.hooks(), ReadTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	defer server.Close()
	log.Printf("%s, build %s: players on udp %s, hooks on tcp %s", g.name, g.build, players.LocalAddr(), hooks.Addr())

	go func() { ended <- server.Serve(hooks) }()
	return firstOf(ctx, ended)
}

func firstOf(ctx context.Context, ended <-chan error) error {
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}
