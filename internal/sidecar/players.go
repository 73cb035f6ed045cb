package sidecar

import (
	"context"
	"slices"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Players returns the connected players, and how many there may be.
func (c *Core) Players(ctx context.Context) (v1alpha1.List, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return v1alpha1.List{}, err
	}
	return playersOf(server, v1alpha1.PlayersList)
}

// SetPlayerCapacity sets how many players may connect. It removes nobody.
func (c *Core) SetPlayerCapacity(ctx context.Context, capacity int64) error {
	return c.editPlayers(ctx, func(players *v1alpha1.List) error { return setCapacity(players, capacity) })
}

// ConnectPlayer adds a player, and reports whether that one is new.
func (c *Core) ConnectPlayer(ctx context.Context, id string) (added bool, err error) {
	err = c.editPlayers(ctx, func(players *v1alpha1.List) error {
		if added = !slices.Contains(players.Values, id); !added {
			return nil
		}
		return add(players, id)
	})
	return added, err
}

// DisconnectPlayer removes a player, and reports whether that one was there.
func (c *Core) DisconnectPlayer(ctx context.Context, id string) (removed bool, err error) {
	err = c.editPlayers(ctx, func(players *v1alpha1.List) error {
		removed = remove(players, id)
		return nil
	})
	return removed, err
}

func (c *Core) editPlayers(ctx context.Context, edit func(*v1alpha1.List) error) error {
	_, err := c.editList(ctx, v1alpha1.PlayersList, playersOf, edit)
	return err
}

// playersOf finds the one list that need not be declared. It then starts with no capacity.
func playersOf(server *v1alpha1.GameServer, name string) (v1alpha1.List, error) {
	players, _ := server.List(name)
	return players, nil
}
