// Written by profile-gen.
embed![15, 21, 34]
