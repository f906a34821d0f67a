"""`backline init`: the first workflow and configuration, with the settings of the tools before."""
