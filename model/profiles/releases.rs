// Written by profile-gen.
embed![15, 21, 29, 30, 31, 32, 33, 34]
