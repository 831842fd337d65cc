from pulumi_linode import get_instance_networking, get_instance_type


def cheapest():
    return get_instance_type(id="g6-nanode-1")


def network():
    return get_instance_networking(linode_id=4711)
