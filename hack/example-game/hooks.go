package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"slices"
)

const maxRequestBytes = 64 << 10

// review is the body of a hook's request, and of its reply.
type review struct {
	Request  request   `json:"request"`
	Response *response `json:"response"`
}

type request struct {
	UID         string       `json:"uid"`
	Name        string       `json:"name"`
	Namespace   string       `json:"namespace"`
	Constraints []constraint `json:"constraints,omitempty"`
}

type constraint struct {
	Type      string `json:"type"`
	Effective bool   `json:"effective"`
}

type response struct {
	UID     string `json:"uid"`
	Allowed bool   `json:"allowed"`
	Reason  string `json:"reason,omitempty"`
}

func (g *game) hooks() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /ready", g.hook(func(request) response {
		g.noteReadyCall()
		return response{Allowed: true}
	}))
	mux.Handle("POST /drain", g.hook(func(r request) response {
		if slices.Contains(r.Constraints, constraint{Type: "NotInService", Effective: true}) {
			g.close()
		}
		return response{Allowed: true}
	}))
	// A yes lets Squadron end this process, so nobody may join after it.
	mux.Handle("POST /empty", g.hook(func(request) response {
		players := g.close()
		return response{Allowed: players == 0, Reason: fmt.Sprintf("players=%d", players)}
	}))
	return mux
}

func (g *game) hook(answer func(request) response) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body review
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&body); err != nil {
			http.Error(w, "reading the review: "+err.Error(), http.StatusBadRequest)
			return
		}
		// Host ports are reused, so a late call may be meant for the server that had this one before.
		if body.Request.Name != g.name {
			http.Error(w, fmt.Sprintf("this is server %q, not %q", g.name, body.Request.Name), http.StatusMisdirectedRequest)
			return
		}
		body.Response = new(answer(body.Request))
		body.Response.UID = body.Request.UID
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(body); err != nil {
			log.Printf("answering %s: %v", r.URL.Path, err)
		}
	}
}
