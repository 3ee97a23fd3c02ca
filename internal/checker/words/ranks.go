package words

var ranks = table{}
