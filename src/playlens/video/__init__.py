"""From a camera's pictures to who was where: the decoding pass, and then identities, roles and offsets."""
