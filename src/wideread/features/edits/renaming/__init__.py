"""`rename_symbol`: a proposal that the index of names writes, where `propose_edits` needs a model."""
