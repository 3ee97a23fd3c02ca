package words

var shell = table{}
