// Package deploy is what runs PromisePatch on a server. It has no code but its test, which has the build tag deploy.
package deploy
