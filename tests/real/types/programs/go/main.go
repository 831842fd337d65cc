// Prints what the engine is sent, and what the program reads back.
package main

import (
	"encoding/json"
	"log"
	"os"
	"slices"
	"sync"

	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/pulumi/pulumi-inn/sdk/go/inn"
	v1 "judged/program/crds/kubernetes/post_office/v1"
	freight "judged/program/freight/kubernetes/freight/v1"
)

type mocks map[string]any

var lock sync.Mutex

func onlyCompiled(ctx *pulumi.Context, room *inn.Room, item v1.ParcelTypeArgs) (pulumi.StringOutput, error) {
	_ = room.Light(ctx, &inn.RoomLightArgs{Level: pulumi.Int(1)})
	_, _ = v1.NewParcelList(ctx, "all", &v1.ParcelListArgs{Items: v1.ParcelTypeArray{item}})
	_, _ = v1.GetParcel(ctx, "other", pulumi.ID("other"), &v1.ParcelState{})
	return room.Key(ctx)
}

func (sent mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	lock.Lock()
	defer lock.Unlock()
	sent[args.Name] = map[string]any{"token": args.TypeToken, "inputs": args.Inputs.Mappable()}
	state := args.Inputs.Mappable()
	state["status"] = map[string]any{"trackingCode": "T1"}
	return "1", resource.NewPropertyMapFromMap(state), nil
}

func (mocks) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	result := map[string]any{"value": 3}
	if args.Args.HasValue("left") {
		result = map[string]any{"text": args.Args["left"].StringValue() + args.Args["right"].StringValue()}
	}
	return resource.NewPropertyMapFromMap(result), nil
}

func main() {
	sent := mocks{}
	seen := map[string]any{"sent": sent}
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		spec := &v1.ParcelSpecArgs{
			SecretName:   pulumi.String("address").ToStringOutput(),
			RetryPolicy:  v1.ParcelSpecRetryPolicyNever,
			Class:        pulumi.StringPtr("second"),
			HomeURL:      pulumi.String("home"),
			Dock:         pulumi.Int(7),
			Payload:      pulumi.Array{pulumi.Map{"as_given": pulumi.String("x")}},
			LabelsByTown: pulumi.StringMap{"some_town": pulumi.String("north")},
			Stops:        v1.ParcelSpecStopsArray{v1.ParcelSpecStopsArgs{TownName: pulumi.StringPtr("Ely")}},
			Engine:       &v1.ParcelSpecEngineArgs{MaxThreads: pulumi.Int(2), Extra: pulumi.Map{"undeclared_key": pulumi.Bool(true)}},
		}
		parcel, err := v1.NewParcel(ctx, "first", &v1.ParcelArgs{Metadata: &metav1.ObjectMetaArgs{Name: pulumi.String("first")}, Spec: v1.ParcelSpecPtr(spec)})
		if err != nil {
			return err
		}
		var secretName pulumi.StringOutput = parcel.Spec.SecretName()
		town := spec.ToParcelSpecPtrOutput().Stops().Index(pulumi.Int(0)).TownName()
		code := v1.ParcelMap{"one": parcel}.ToParcelMapOutput().MapIndex(pulumi.String("one")).Status().TrackingCode()
		patch, err := v1.NewParcelPatch(ctx, "patch", &v1.ParcelPatchArgs{Metadata: metav1.ObjectMetaPatchArgs{Name: pulumi.String("first")}, Spec: v1.ParcelSpecPatchArgs{Locker: pulumi.Int(4)}})
		if err != nil {
			return err
		}
		depot, err := freight.NewDepot(ctx, "depot", &freight.DepotArgs{Spec: freight.DepotSpecArgs{Bytes: pulumi.Int(5e9)}})
		if err != nil {
			return err
		}
		joined, err := inn.Join(ctx, "b", "a")
		if err != nil {
			return err
		}
		locker := v1.ParcelPatchArray{patch}.ToParcelPatchArrayOutput().Index(pulumi.Int(0)).Spec().Locker()
		all := pulumi.All(secretName, town, code, locker, depot.Spec.Bytes(), joined.Text, inn.CountOutput(ctx, inn.CountOutputArgs{}))
		read, err := internals.UnsafeAwaitOutput(ctx.Context(), all)
		seen["read"], seen["depends"] = read.Value, slices.Contains(read.Dependencies, pulumi.Resource(parcel))
		return err
	}, pulumi.WithMocks("project", "stack", sent))
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(seen)
	}
	if err != nil {
		log.Fatal(err)
	}
}
