package sdk

import (
	"context"
	"slices"

	"github.com/squadron-dev/squadron/internal/sidecar"
	pb "github.com/squadron-dev/squadron/internal/sidecar/wire/alphapb"
)

// alpha serves player tracking. Its errors have no code, as in Agones, and so arrive as Unknown.
type alpha struct {
	pb.UnimplementedSDKServer
	core *sidecar.Core
}

func (s alpha) PlayerConnect(ctx context.Context, in *pb.PlayerID) (*pb.Bool, error) {
	added, err := s.core.ConnectPlayer(ctx, in.PlayerID)
	return &pb.Bool{Bool: added}, err
}

func (s alpha) PlayerDisconnect(ctx context.Context, in *pb.PlayerID) (*pb.Bool, error) {
	removed, err := s.core.DisconnectPlayer(ctx, in.PlayerID)
	return &pb.Bool{Bool: removed}, err
}

func (s alpha) SetPlayerCapacity(ctx context.Context, in *pb.Count) (*pb.Empty, error) {
	return &pb.Empty{}, s.core.SetPlayerCapacity(ctx, in.Count)
}

func (s alpha) GetPlayerCapacity(ctx context.Context, _ *pb.Empty) (*pb.Count, error) {
	players, err := s.core.Players(ctx)
	return &pb.Count{Count: players.Capacity}, err
}

func (s alpha) GetPlayerCount(ctx context.Context, _ *pb.Empty) (*pb.Count, error) {
	players, err := s.core.Players(ctx)
	return &pb.Count{Count: int64(len(players.Values))}, err
}

func (s alpha) IsPlayerConnected(ctx context.Context, in *pb.PlayerID) (*pb.Bool, error) {
	players, err := s.core.Players(ctx)
	return &pb.Bool{Bool: slices.Contains(players.Values, in.PlayerID)}, err
}

func (s alpha) GetConnectedPlayers(ctx context.Context, _ *pb.Empty) (*pb.PlayerIDList, error) {
	players, err := s.core.Players(ctx)
	return &pb.PlayerIDList{List: players.Values}, err
}
