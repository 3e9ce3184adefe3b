// Written by profile-gen.
embed![15, 21, 32, 33, 34]
