// Prints what the engine is sent, and what the program reads back.
package main

import (
	"encoding/json"
	"log"
	"os"
	"slices"

	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	v1 "judged/program/crds/kubernetes/post_office/v1"
)

type mocks map[string]any

func (seen mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	seen["token"], seen["inputs"] = args.TypeToken, args.Inputs.Mappable()
	state := args.Inputs.Mappable()
	state["status"] = map[string]any{"trackingCode": "T1"}
	return "1", resource.NewPropertyMapFromMap(state), nil
}

func (mocks) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return args.Args, nil
}

func main() {
	seen := mocks{}
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		spec := &v1.ParcelSpecArgs{
			SecretName:   pulumi.String("address").ToStringOutput(),
			RetryPolicy:  v1.ParcelSpecRetryPolicyNever,
			Class:        pulumi.StringPtr("second"),
			HomeURL:      pulumi.String("home"),
			Dock:         pulumi.Int(7),
			Payload:      pulumi.Array{pulumi.Map{"as_given": pulumi.String("x")}},
			LabelsByTown: pulumi.StringMap{"some_town": pulumi.String("north")},
			Stops:        v1.ParcelSpecStopsArray{v1.ParcelSpecStopsArgs{TownName: pulumi.String("Ely")}},
			Engine:       &v1.ParcelSpecEngineArgs{MaxThreads: pulumi.Int(2), Extra: pulumi.Map{"undeclared_key": pulumi.Bool(true)}},
		}
		parcel, err := v1.NewParcel(ctx, "first", &v1.ParcelArgs{Metadata: &metav1.ObjectMetaArgs{Name: pulumi.String("first")}, Spec: spec})
		if err != nil {
			return err
		}
		var secretName pulumi.StringOutput = parcel.Spec.SecretName()
		town := spec.ToParcelSpecPtrOutput().Stops().Index(pulumi.Int(0)).TownName()
		read, err := internals.UnsafeAwaitOutput(ctx.Context(), pulumi.All(secretName, town, parcel.Status.TrackingCode()))
		seen["read"], seen["depends"] = read.Value, slices.Contains(read.Dependencies, pulumi.Resource(parcel))
		return err
	}, pulumi.WithMocks("project", "stack", seen))
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(seen)
	}
	if err != nil {
		log.Fatal(err)
	}
}
